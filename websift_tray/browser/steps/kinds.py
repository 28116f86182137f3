"""Every kind of step. A new one is added to the `STEPS` of the module that it fits."""

from websift_tray.browser.steps import choosing, editing, files, moving, pointing, typing, waiting
from websift_tray.browser.steps.step import StepKind

_MODULES = (pointing, typing, editing, choosing, moving, waiting, files)
KINDS: dict[str, StepKind] = {kind.name: kind for module in _MODULES for kind in module.STEPS}
