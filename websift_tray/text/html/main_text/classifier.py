"""The trained opinion: how likely each piece is to be main text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from websift_tray.text.html.main_text.features import PageFeatures
from websift_tray.text.html.main_text.forest import Tree, probabilities
from websift_tray.text.html.main_text.words import Weights, word_columns

MODEL_FILE = "model.json"


@dataclass(frozen=True)
class Classifier:
    """Trees over a piece's features, some of which come from the weights of words."""

    names: Weights
    texts: Weights
    trees: Sequence[Tree]

    def chances(self, page: PageFeatures) -> list[float]:
        columns = page.columns | word_columns(page, self.names, self.texts)
        return probabilities(self.trees, columns, page.count)


@cache
def trained_classifier() -> Classifier:
    stored = json.loads(files(__package__).joinpath(MODEL_FILE).read_bytes())
    return Classifier(stored["names"], stored["texts"], stored["trees"])
