"""From a case to findings, a comment and effects. It does no I/O, and every caller comes through here.

case = open_case(thread, project, ruling)
result = triage(replace(case, history=history))
"""

from .pipeline import Triage, explain, triage
from .reading import open_case

__all__ = ["Triage", "explain", "open_case", "triage"]
