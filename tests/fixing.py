"""Issues, and pull requests that fix them without saying so."""

from tests.demo_history import SINGLES
from tests.fake_model import says
from tests.reviewing import history

SNAPPING = (
    "Ruler guides snap to the wrong grid line after zooming",
    "After zooming in, dragging a ruler guide makes it snap one grid line too far. `snap_to_grid` ignores the zoom.",
)
SNAPPING_FIX = (
    "Make ruler guides snap to the right grid line after zooming",
    "`snap_to_grid` ignored the zoom, so a dragged ruler guide would snap one grid line too far.",
)
ROUNDING = (
    "Invoice totals are rounded twice for currencies without cents",
    "An invoice in yen is off by one, as `round_total` runs on each line and again on the totals.",
)
ROUNDING_FIX = (
    "Round invoice totals once for currencies without cents",
    "`round_total` ran on each line and again on the totals, so an invoice in yen was off by one.",
)
BACKLOG = history(SNAPPING, ROUNDING, *SINGLES)  # 1 and 2 are the two above


def agrees_on(issue, pull):
    """A language model that denies every other pair."""
    return lambda asked: says({pull[0]: "same"} if asked["report"]["title"] == issue[0] else {})(asked)
