"""The comment's section for matches of the tier `covered_by`, which the duplicates feature finds.

It has its own template, so that an operator's copy of the duplicates' template does not hide it. It follows the news of
a fix, which would otherwise seem to be about the covering issue.
"""

from ..case import Case
from ..duplicates.feature import DUPLICATES
from ..feature import Feature, Findings, Trigger


class Covered(Feature[None]):
    name = "covered"
    nothing = None
    template = "comment/covered_by.md.j2"
    shares_section = True
    for_staff = True

    def find(self, case: Case, found: Findings) -> None:
        return None

    def triggers(self, case: Case, stated: Findings) -> list[Trigger]:
        is_covered = stated[DUPLICATES].of_tier("covered_by")
        return [Trigger("an issue that may cover it", may_ping=False)] if is_covered else []


FEATURE = Covered()
