"""How well answered discussions are found. No sample tracker has any, so answered questions stand in for them.

python -m benchmarks.discussions HISTORY

Each closed issue that is labelled `question`, is no marked duplicate and has a reply from staff becomes a discussion,
with that first reply as its answer. It is right for a later issue that is its marked duplicate, or whose replies
cite it.
"""

from dataclasses import replace
from pathlib import Path

import click

from tracetriage.domain.discussion import Discussion
from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.evaluate.simulator import Simulation, Step
from tracetriage.evaluate.timeline import with_staff
from tracetriage.evaluate.truth import MarkedGroups
from tracetriage.features.discussion_search.feature import DISCUSSION_SEARCH
from tracetriage.features.feature import Findings
from tracetriage.files.histories import read_history
from tracetriage.llm.prompt import OF_ONE_OTHER
from tracetriage.settings import load_settings


def as_discussion(thread: Thread) -> Discussion | None:
    issue = thread.issue
    answer = next((it for it in thread.comments if thread.is_staff(it.author) and it.author != issue.author), None)
    if not (answer and "question" in issue.labels and issue.closed_at) or issue.duplicate_of:
        return None
    asked = Discussion(issue.title, issue.body, issue.number, created_at=issue.created_at, author=issue.author)
    return replace(asked, answer=answer.body, answered_at=issue.closed_at)


@click.command()
@click.argument("history", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(history: Path) -> None:
    threads = with_staff(read_history(history).threads)
    groups = MarkedGroups(thread.issue for thread in threads)
    discussions = {it.number: it for it in map(as_discussion, threads) if it}
    simulation = Simulation(
        Project(), encode=batch_encoder(load_settings(), fetch=True), discussions=discussions.values()
    )
    issues = shown = pointed = read = right = 0
    for step in simulation.play(each for each in threads if each.issue.number not in discussions):
        assert isinstance(step, Step)
        matches = DISCUSSION_SEARCH.find(replace(step.case, has_model=True), Findings())
        wanted = set(filter(simulation.discussions.get, groups.linked(step.final, step.case.project.full_name)))
        issues, shown, pointed = issues + 1, shown + any(it.is_shown for it in matches), pointed + bool(wanted)
        read += any(each.discussion.number in wanted for each in matches[:OF_ONE_OTHER])
        right += any(each.discussion.number in wanted for each in matches if each.is_shown)
    click.echo(f"{len(discussions):,} discussions. The inbox shows one on {shown:,} of {issues:,} issues.")
    click.echo(
        f"People pointed {pointed} issues to one. It is shown for {right}, and a model would read it for {read}."
    )


if __name__ == "__main__":
    main()
