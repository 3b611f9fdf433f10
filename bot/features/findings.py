"""The findings that code outside features/ may read, as in `triage.found[DUPLICATES]`.

With case.py, feature.py and registry.py, this is all that it may import from here.
"""

from .duplicates.feature import DUPLICATES
from .labels.feature import LABELS
from .opinions.feature import LANGUAGE_MODEL
from .problems.feature import PROBLEMS
from .rules.feature import RULES
from .siblings.feature import SIBLINGS, InSiblings
from .siblings.search import glance_at, search_sibling, wants_siblings, with_siblings

__all__ = [
    "DUPLICATES",
    "LABELS",
    "LANGUAGE_MODEL",
    "PROBLEMS",
    "RULES",
    "SIBLINGS",
    "InSiblings",
    "glance_at",
    "search_sibling",
    "wants_siblings",
    "with_siblings",
]
