"""What every menu and window is given."""

from dataclasses import dataclass

from websift_tray.core.dsh_link import DshLink
from websift_tray.core.services import Services
from websift_tray.tools.toolbox import Toolbox
from websift_tray.ui.commands import Commands
from websift_tray.ui.offers import Offers
from websift_tray.ui.words import Words


@dataclass(frozen=True)
class Context:
    services: Services
    toolbox: Toolbox
    dsh: DshLink
    words: Words
    commands: Commands
    offers: Offers
