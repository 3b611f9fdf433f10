from tests.reports import CONFIG, DEVICE_ASSERT, PING_ON_CALL, RANDOM_DEVICE


async def test_a_broken_config_leaves_the_last_good_one_in_force_across_a_restart(start_bot, github):
    bot = await start_bot()
    repo = await bot.install()
    github.push(repo, PING_ON_CALL)
    await bot.settle()
    github.push(repo, {CONFIG: "pign:\n  default: someone-else\n"})
    await bot.settle()
    await bot.stop()
    bot = await start_bot()
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    assert github.pings(issue) == ["on-call"]
    await bot.say(issue, "/triage")
    assert "pign" in issue.bot_comments[1].body


async def test_a_broken_first_config_means_silence_until_it_is_mended(bot, github, caplog):
    repo = await bot.install(files={CONFIG: "mdoe: silent"})
    skipped = await bot.open_issue(repo, *DEVICE_ASSERT)
    assert skipped.bot_comments == []
    assert "silent until it is mended" in caplog.text
    assert "last good one" not in caplog.text
    github.push(repo, {CONFIG: None})
    await bot.settle()
    assert len(skipped.bot_comments) == 1


async def test_silent_mode_records_what_it_would_have_said(bot):
    repo = await bot.install(files={CONFIG: "mode: silent"})
    issue = await bot.open_issue(repo, *DEVICE_ASSERT)
    assert issue.bot_comments == []
    assert "device-side assert" in (await bot.store.triages.get(repo.id, issue.number)).comment


async def test_the_organisations_file_supplies_defaults_and_a_push_to_it_counts(bot, github):
    defaults, repo = github.create_repository("acme/.github", files=PING_ON_CALL), github.create_repository()
    github.install(defaults, repo)
    assert github.pings(await bot.open_issue(repo, *DEVICE_ASSERT)) == ["on-call"]
    github.push(defaults, {CONFIG: "ignore: {titles: export}"})
    await bot.settle()
    assert (await bot.open_issue(repo, *RANDOM_DEVICE)).bot_comments == []


async def test_a_repositorys_own_problem_is_recognised(bot):
    problem = "title: Stale lock file\nsigns: ['widgets.lock is held by']\nadvice: Delete the lock file.\n"
    repo = await bot.install(files={".github/tracetriage/problems/stale-lock.yml": problem})
    issue = await bot.open_issue(repo, "Won't start", "I get `error: widgets.lock is held by process 81` every time.")
    assert "Delete the lock file." in issue.bot_comments[0].body


async def test_a_config_that_is_refused_while_suspended_is_not_taken_for_none(start_bot, github):
    bot = await start_bot(max_attempts=1)
    repo = github.create_repository(files={CONFIG: "mode: silent"})
    installation = github.install(repo)
    await bot.settle()
    github.push(repo, {"README.md": "Text"})
    github.suspend(installation)
    await bot.settle()
    github.unsuspend(installation)
    assert (await bot.open_issue(repo, *DEVICE_ASSERT)).bot_comments == []
