"""What Why and the scoreboard say of the language model."""

import pytest

from tests.fake_model import agrees_with_everything, says
from tests.harness import sqlite_only
from tests.reports import LOST_EVENTS, LOST_EVENTS_REWORDED, TYPO
from tests.reviewing import BASE, history, site  # noqa: F401

pytestmark = sqlite_only


@pytest.fixture
async def bot(start_bot, model, request):
    model.answer, model.exam = says({LOST_EVENTS[0]: "same"}), getattr(request, "param", model.exam)
    return await start_bot(**model.settings, llm_wait_seconds=60)


async def test_its_verdicts_and_its_record_are_shown_apart(site, bot, model):  # noqa: F811
    repo = await bot.install(history=history(TYPO, LOST_EVENTS))
    visitor = await site.visitor("maintainer")
    await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    assert "The language model's verdicts: #2 same (90%)" in (await visitor.get(f"{BASE}/issues/3")).text
    await visitor.answer("duplicate")
    board = (await visitor.get(f"{BASE}/scoreboard")).text
    assert "chose or confirmed 1 confirmed, 0 rejected" in board
    assert "Likely duplicate 0 confirmed" in board
    assert "Calls today, in all repositories: 1 of 200." in board

    for place in ("Oslo", "Quito", "Perth"):
        issue = await bot.open_issue(repo, f"Calendar sync is slow in {place}", "The timezone is right.", by=place)
        await visitor.answer("not-duplicate", issue=issue.number, other=2)
    assert "is paused in this repository" in (await visitor.get(f"{BASE}/scoreboard")).text
    await visitor.undo()
    assert "is paused" not in (await visitor.get(f"{BASE}/scoreboard")).text

    calls = len(model.calls)
    await visitor.submit(f"{BASE}/try", on=f"{BASE}/try", title=LOST_EVENTS[0], body=LOST_EVENTS[1])
    assert len(model.calls) == calls


@pytest.mark.parametrize("bot", [agrees_with_everything], indirect=True)
async def test_a_failed_exam_is_named(site, bot):  # noqa: F811
    repo = await bot.install(history=history(TYPO, LOST_EVENTS))
    await bot.open_issue(repo, *LOST_EVENTS_REWORDED)
    visitor = await site.visitor("maintainer")
    for page in ("issues/3", "scoreboard"):
        assert "failed its exam: it chose a wrong issue" in (await visitor.get(f"{BASE}/{page}")).text
