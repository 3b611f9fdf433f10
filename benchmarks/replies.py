"""The replies that staff repeat, and how often the suggested one is the one that they then gave."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from tracetriage.config import parse_config
from tracetriage.domain.issue import Thread
from tracetriage.domain.project import Project
from tracetriage.embeddings import batch_encoder
from tracetriage.engine import open_case
from tracetriage.evaluate.timeline import Timeline, with_staff
from tracetriage.features.feature import Findings
from tracetriage.features.saved_replies.feature import SAVED_REPLIES
from tracetriage.files.histories import read_history
from tracetriage.learning.model import RECENT, learn, learn_replies
from tracetriage.learning.replies import says, staff_replies
from tracetriage.learning.samples import Opened, Sample, opened_as, outcome_of
from tracetriage.review.repeated import offers_in
from tracetriage.search.issues.index import position
from tracetriage.search.vectors import Encode
from tracetriage.settings import load_settings

EARLIER = 0.5  # of a history, whose offers are all saved
GAP = 400  # issues between one fit and the next


@click.command()
@click.argument("histories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--show", is_flag=True, help="Also print the ten most repeated and each suggestion, for someone to judge."
)
def main(histories: tuple[Path, ...], show: bool) -> None:
    encode = batch_encoder(load_settings(), fetch=True)
    for path in histories:
        threads = sorted(read_history(path).threads, key=lambda thread: position(thread.issue))
        for offer in offers_in(with_staff(threads), {})[:10] if show else ():
            click.echo(json.dumps({"offer": offer.wording.text, "issues": offer.count}))
        tally = _suggestions(threads, encode, show)
        click.echo(f"{path.name}: " + ", ".join(f"{name} {count}" for name, count in tally.items()))


def _suggestions(threads: list[Thread], encode: Encode | None, show: bool) -> Counter[str]:
    timeline, final = Timeline(), {each.issue.number: each for each in with_staff(threads)}
    known, opened = dict[int, Thread](), dict[int, Opened]()
    learned, project = learn([]), Project()
    blank = open_case(threads[0], project)  # the feature needs no reading, which is the slow part
    cut, tally = int(EARLIER * len(threads)), Counter[str]()
    for place, opening in enumerate(map(timeline.open, threads)):
        known |= {change.thread.issue.number: change.thread for change in opening.changes}
        thread, issue = opening.thread, opening.thread.issue
        if place == cut:
            saved = {each.name: each.wording.text for each in offers_in(list(known.values()), {})}
            project, tally["saved"] = Project(config=parse_config(json.dumps({"replies": saved}))), len(saved)
        if place >= cut and (place - cut) % GAP == 0:
            recent = sorted(known.values(), key=lambda each: position(each.issue))[-RECENT:]
            samples = [Sample(opened[it.issue.number], outcome_of(it), staff_replies(it)) for it in recent]
            repeated, replies = learn_replies(samples)
            learned = replace(learned, repeated=repeated, replies=replies)
        vectors = encode(issue) if encode else None
        opened[issue.number] = opened_as(thread, issue.labels, vectors)
        if place < cut or thread.is_staff(issue.author):
            continue
        typed = staff_replies(final[issue.number])
        got = {name for name, text in saved.items() if any(says(each.terms, name, text) for each in typed)}
        tally.update({"later issues": 1, "given one": bool(got)})
        case = replace(blank, thread=thread, project=project, learned=learned, vectors=vectors)
        for fit in SAVED_REPLIES.find(case, Findings()):
            tally.update({"suggested": 1, "right": fit.name in got})
            if show:
                click.echo(
                    json.dumps(
                        {
                            "number": issue.number,
                            "reply": saved[fit.name],
                            "right": fit.name in got,
                            "confidence": fit.confidence,
                        }
                    )
                )
    return tally


if __name__ == "__main__":
    main()
