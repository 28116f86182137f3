"""Every kind of step. A new one is added to the `STEPS` of the module that it fits."""

from websift_tray.browser.steps import actions
from websift_tray.browser.steps.step import StepKind

KINDS: dict[str, StepKind] = {kind.name: kind for module in (actions,) for kind in module.STEPS}
