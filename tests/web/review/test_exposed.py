from tests.harness import sqlite_only
from tests.jobs.test_redacting import OWNED, PRIVATE
from tests.reports import KEY_ERROR
from tests.reviewing import BASE

EXPOSED = f"{BASE}/exposed"


@sqlite_only
async def test_a_revision_is_listed_until_someone_who_can_delete_it_has(site, bot, github):
    repo = await bot.install(files=OWNED, roles={"triager": "triage"})
    issue = await bot.open_issue(repo, KEY_ERROR[0], PRIVATE)
    maintainer, analyzer = await site.visitor("maintainer"), await site.visitor("triager")
    assert "Exposed" not in (await maintainer.get()).text
    github.edit_issue(issue, body=KEY_ERROR[1])
    await bot.settle()

    assert "Exposed 1" in (await maintainer.get()).text
    listed = await maintainer.get(EXPOSED)
    assert "Delete revision from history" in listed.text and "swordfish" not in listed.text
    assert f"/issues/1#issuecomment-{issue.bot_comments[0].id}" in listed.response.text
    assert (await analyzer.submit(EXPOSED, issue=1)).status == 403
    assert "Nothing is exposed" in (await maintainer.submit(EXPOSED, issue=1)).text
