"""Train the classifier of main text, or measure it on sites that it has not seen.

python packaging/train_main_text.py PAGES              rewrites the model
python packaging/train_main_text.py PAGES --validate   trains five times, each without a fifth of
                                                       the sites, and reads those

It needs `pip install -e .[train]`. `tests/benchmarks/labelled_pages.py` describes PAGES.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import lightgbm
import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.benchmarks.labelled_pages import FOLDS, fold_of, load, report, site_of, words  # noqa: E402
from websift_tray.text.html.main_text import words as word_features  # noqa: E402
from websift_tray.text.html.main_text.classifier import MODEL_FILE, Classifier  # noqa: E402
from websift_tray.text.html.main_text.features import PageFeatures  # noqa: E402
from websift_tray.text.html.main_text.forest import SCALE  # noqa: E402
from websift_tray.text.html.page import parse_html, visible_markup  # noqa: E402
from websift_tray.text.reading import to_markdown  # noqa: E402

CREDIT = (
    "Trained on the development split of the Web Content Extraction Benchmark (Murrough Foley, "
    "2026, CC BY 4.0) and on the benchmark of magic-html (OpenDataLab, Apache-2.0)."
)
MIN_SITES = 10  # A word must occur on this many, so that the model knows no site by name.
ROWS_PER_PAGE = 150
TREES = {
    "objective": "cross_entropy",
    "num_trees": 400,
    "learning_rate": 0.06,
    "extra_trees": True,
    "num_leaves": 31,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.25,
    "lambda_l2": 50,
    "max_bin": 31,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass
class Example:
    site: str
    fold: int
    page: PageFeatures
    rows: np.ndarray  # The pieces that training uses.
    labels: np.ndarray
    weights: np.ndarray
    names: list  # For each row, the words of its elements' names, with how much each counts.
    texts: list


def label(pieces, main):
    """For each piece, the share of its words that are main text."""
    wanted = words(main)
    left = Counter(zip(wanted, wanted[1:], wanted[2:], strict=False))
    lines = Counter(tuple(words(line)) for line in main.splitlines())
    spoken = [(index, word) for index, said in enumerate(pieces) for word in said]
    stream = [word for _, word in spoken]
    runs = list(zip(stream, stream[1:], stream[2:], strict=False))
    known = [run in left for run in runs]
    hits = [False] * len(stream)
    # Of a text that the page repeats, the copy that stands among main text is the one.
    support = np.convolve(known or [0], np.ones(121))[60:]
    for start in sorted(range(len(runs)), key=lambda start: -support[start]):
        if left[runs[start]] > 0:
            left[runs[start]] -= 1
            hits[start : start + 3] = True, True, True
    found = Counter(index for (index, _), hit in zip(spoken, hits, strict=True) if hit)
    shares = [found[index] / (len(said) or 1) for index, said in enumerate(pieces)]
    for index, said in enumerate(pieces):
        if said and shares[index] > 0.5:
            lines[tuple(said)] -= 1
    for index, said in enumerate(pieces):  # A short line may have other neighbours in the label.
        near = max(shares[max(index - 4, 0) : index + 5])
        if 0 < len(said) < 3 and lines[tuple(said)] > 0 and shares[index] <= 0.5 < near:
            lines[tuple(said)] -= 1
            shares[index] = 1
    return np.clip((np.array(shares) - 0.2) / 0.6, 0, 1)


def example(source):
    markup = visible_markup(source["html"])
    said = [words(piece.block.text) for piece in markup.pieces]
    wanted = Counter(words(source["main"]))
    if (
        not wanted
        or (wanted & Counter(w for each in said for w in each)).total() < wanted.total() / 2
    ):
        return None  # Its label is not of this page.
    page = PageFeatures(markup)
    # A piece matters as much as it moves its page's score; a heading more than its few words.
    weights = np.array([len(each) + 2 for each in said]) / (wanted.total() + 200)
    weights = np.minimum(weights, 0.08) / max(1, weights.sum() / 4)
    chance = np.minimum(weights / weights.sum() * ROWS_PER_PAGE, 1)
    rows = np.flatnonzero(np.random.default_rng(len(said)).random(len(said)) < chance)
    names, texts = [], []
    for piece in (markup.pieces[row] for row in rows):
        counts, box, share = Counter(word_features.name_words("div", piece.names)), piece.box, 1
        while box:
            own = word_features.name_words(box.tag, box.names)
            counts.update(dict.fromkeys(own, share))
            box, share = box.parent, share * (word_features.INHERITED if own else 1)
        names.append(counts)
        own = word_features.text_words(piece)
        texts.append(dict.fromkeys(own, (len(own) or 1) ** -0.5))
    labels = label(said, source["main"])[rows]
    weights = (weights / chance)[rows] * 100
    return Example(site_of(source), fold_of(source), page, rows, labels, weights, names, texts)


def fit_words(examples, kind, strength):
    sites = defaultdict(set)
    for each in examples:
        for word in set().union(*getattr(each, kind)):
            sites[word].add(each.site)
    vocabulary = sorted(word for word, seen in sites.items() if len(seen) >= MIN_SITES)
    places = {word: place for place, word in enumerate(vocabulary)}
    tables = []
    for each in examples:
        cells = [
            (value, row, places[word])
            for row, counts in enumerate(getattr(each, kind))
            for word, value in counts.items()
            if word in places
        ]
        values, rows, columns = zip(*cells, strict=True) if cells else ((), (), ())
        tables.append(csr_matrix((values, (rows, columns)), (len(each.rows), len(places))))
    labels, weights = targets(examples)
    model = LogisticRegression(C=strength, solver="liblinear", tol=0.01, random_state=0)
    model.fit(vstack(tables), labels > 0.5, weights)
    found = zip(vocabulary, model.coef_[0], strict=True)
    return {word: round(float(value), 2) for word, value in found if abs(value) >= 0.02}


def fit_both_words(examples):
    return fit_words(examples, "names", 0.01), fit_words(examples, "texts", 0.1)


def targets(examples):
    return (np.concatenate([getattr(e, name) for e in examples]) for name in ("labels", "weights"))


def table(columns):
    return np.frombuffer(b"".join(columns.values()), np.uint8).reshape(len(columns), -1).T


def fit_trees(examples, columns):
    rows = np.concatenate([table(columns[id(each)])[each.rows] for each in examples])
    labels, weights = targets(examples)
    return lightgbm.train(TREES, lightgbm.Dataset(rows.astype(np.float32), labels, weight=weights))


def plain_trees(booster, names):
    def plain(node):
        if "leaf_value" in node:
            return round(node["leaf_value"] * SCALE)
        children = plain(node["left_child"]), plain(node["right_child"])
        return names[node["split_feature"]], int(node["threshold"]), *children

    return [plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def train(examples):
    """The trees learn from what the words' weights say of sites that those have not seen."""
    columns = {}
    for fold in sorted({each.fold for each in examples}):
        weights = fit_both_words([each for each in examples if each.fold != fold])
        for each in examples:
            if each.fold == fold:
                by_words = word_features.word_columns(each.page, *weights)
                columns[id(each)] = each.page.columns | by_words
    trees = plain_trees(fit_trees(examples, columns), list(columns[id(examples[0])]))
    return Classifier(*fit_both_words(examples), trees)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pages", type=Path)
    arguments.add_argument("--validate", action="store_true")
    given = arguments.parse_args()
    pages = load(given.pages)
    examples = list(filter(None, map(example, pages)))
    if not given.validate:
        stored = json.dumps(
            {"credit": CREDIT, **asdict(train(examples))}, ensure_ascii=False, separators=(",", ":")
        )
        Path(word_features.__file__).with_name(MODEL_FILE).write_bytes(f"{stored}\n".encode())
        return
    models = [train([each for each in examples if each.fold != fold]) for fold in range(FOLDS)]
    documents = (
        parse_html(page["html"], "https://a.test/", models[fold_of(page)]) for page in pages
    )
    readings = [(to_markdown(d), [d.published, d.updated], d.author) for d in documents]
    report("On unseen sites", pages, readings)


if __name__ == "__main__":
    main()
