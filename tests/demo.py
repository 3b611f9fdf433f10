"""`make demo`: the real service against the fake GitHub, on an invented repository. Nothing leaves this machine."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from tests import demo_sources, reports
from tests.demo_history import AREAS, MERGED, PROPOSED, history, with_staff
from tests.fake_github import FakeGitHub
from tests.harness import Bot
from tests.labelled import STAFF, labelled_history
from tracetriage.domain.job import BacklogJob
from tracetriage.jobs.service import told_to_stop
from tracetriage.settings import Settings
from tracetriage.web.server import serving

FILES = {
    reports.CONFIG: "ping:\n  problems:\n    cuda-device-assert: gpu-owner\n  regression: release-owner\n"
    "labels:\n  question: needs info\n",
    ".github/CODEOWNERS": "app/storage.py @storage-owner\n",
    "app/main.py": "",
    "app/storage.py": "",
}
ROLES = {"gpu-owner": "write", "reader": "read"} | {person: "write" for person, _ in AREAS.values()}
FOR_THE_PAGES = f"""mode: review
siblings: [acme/helm-chart]
replies:
  forum: Please ask this on the forum.
  upgrade: Does it still happen on the latest release?
  proxy: {demo_sources.ASK_FOR_CONFIG}
"""
NEW_ISSUES = [reports.DEVICE_ASSERT, reports.KEY_ERROR, reports.KEY_ERROR_REWORDED, reports.TYPO]
HELD_ISSUES = [reports.RANDOM_DEVICE, reports.DEVICE_ASSERT_REWORDED, reports.HANG]

console = Console(highlight=False, markup=False)


async def show_comments(bot):
    lines = with_staff(history())
    lines += demo_sources.answered_alike(len(lines) + 1)
    repo = await bot.install(history=lines, files=FILES | demo_sources.DOCS, roles=ROLES)
    console.print(f"Installed the App on {repo.full_name}. It read {len(repo.issues)} issues and commented on none.")
    for place, report in enumerate(NEW_ISSUES):
        issue = await bot.open_issue(repo, *report, by=f"newcomer-{place}")
        await show(bot, issue, f"Someone opens #{issue.number}: {issue.title}")
    await show_fix(bot, repo)
    await show_question(bot, repo)
    await show_request(bot, repo)
    old = next(issue for issue in repo.issues.values() if issue.title.startswith("Sparkline"))
    await bot.say(old, "/triage")
    await show(bot, old, f"A maintainer comments /triage on the older #{old.number}: {old.title}")
    await show_label(bot)
    return repo


async def show_question(bot, repo):
    bot.github.define_label(repo, "needs info")
    bot.github.push(repo, {reports.CONFIG: f"require: [version]\n{FILES[reports.CONFIG]}"})
    await bot.settle()
    issue = await bot.open_issue(
        repo, "The legend covers the axis", "It is cut off, and the chart is wrong.", by="terse"
    )
    await show(bot, issue, f"With `require: [version]`, someone opens #{issue.number}: {issue.title}")
    console.print(f"Labels: {', '.join(issue.labels) or 'none'}")
    await bot.say(issue, "Sorry, that is on widgets 2.15.0.", by="terse")
    await show(bot, issue, "They reply: Sorry, that is on widgets 2.15.0.")
    console.print(f"Labels: {', '.join(issue.labels) or 'none'}")


async def show_request(bot, repo):
    wish = "Printed reports should have page numbers in the footer, so that a dropped stack can be sorted."
    await bot.open_issue(repo, "Add page numbers to printed reports", wish, by="archivist")
    issue = await bot.open_issue(repo, "Page numbers on printed reports", f"{wish} Please!", by="clerk")
    await show(bot, issue, f"Someone opens #{issue.number}: {issue.title}")
    await bot.say(issue, "It's not quite the same: I need them in the header.", by="clerk")
    console.print("They reply that it differs. The comment stays as it is, and their reply goes to the inbox.")


async def show_fix(bot, repo):
    github = bot.github
    github.release(repo, "v2.12.0")
    fixed = await bot.open_issue(repo, *reports.export_crash("2.12.0"), by="early-bird")
    github.comment(fixed, "As a workaround, pass `--skip-empty`.", by="maintainer")
    github.merge_fix(fixed)
    for tag in ("v2.13.0", "v2.15.0"):
        github.release(repo, tag)
    await bot.settle()
    for version in ("2.12.0", "2.15.0"):
        issue = await bot.open_issue(repo, *reports.export_crash(version), by=f"user-{version.replace('.', '-')}")
        await show(bot, issue, f"A pull request closed #{fixed.number}. Someone reports its crash on {version}")


async def show_label(bot):
    files = {reports.CONFIG: "labels:\n  learned: true\n"}
    repo = await bot.install("atlas/reports", labelled_history(), files=files, roles=STAFF)
    issue = await bot.open_issue(repo, "The login form forgets my e-mail", "I type it every day.", by="locked-out")
    evidence = await bot.store.analyses.get(repo.id, issue.number)
    guess, person = evidence["label_guesses"][0], evidence["people"][0]
    console.print(f"\nIn {repo.full_name}, whose staff label by area, someone opens: {issue.title}", style="bold")
    console.print(
        f"The bot adds the learned label {', '.join(issue.labels)}, as on #{guess['like'][0]}. It has been right "
        f"{guess['record']['right']} of {guess['record']['guessed']} times. {person['login']} is likely to answer."
    )


async def show(bot, issue, event):
    console.print(f"\n{event}", style="bold")
    for comment in issue.bot_comments:
        visible = re.sub(r"<!--.*?-->", "", comment.body).strip()
        console.print(Panel(Text(visible), title="the bot's comment", title_align="left", border_style="dim"))
    if not issue.bot_comments:
        console.print(f"The bot stays silent. {(await bot.store.triages.get(issue.repository.id, issue.number)).why}")


async def fill_pages(bot, repo):
    """A little of everything that the pages show: answers, reactions and held comments."""
    github = bot.github
    by_title = {issue.title: issue for issue in repo.issues.values()}
    for duplicate, original in [
        ("Can't plot a flat line", "Histogram crashes when every value is the same"),
        ("UnicodeDecodeError when uploading a CSV", "CSV import fails on a file from Excel"),
        ("RuntimeError in broadcast under load", "Server error when two people open a dashboard"),
        ("Startup takes eight seconds", "Cache query results on disk"),
    ]:
        github.close_issue(by_title[duplicate], duplicate_of=by_title[original])
    await bot.say(by_title["Docker image stopped working after a rebuild"], "/triage not-duplicate")
    answered = by_title["Slider ignores the step setting"]
    await bot.say(answered, "It only happens with the keyboard.", by=answered.author)
    for place, issue in enumerate(issue for issue in repo.issues.values() if issue.bot_comments):
        github.react(issue.bot_comments[0], "+1", by=issue.author)
        github.react(issue.bot_comments[0], "+1" if place else "-1")
    for title, body, file in MERGED:
        github.merge(github.open_pull_request(repo, title, body, files=[file]))
    github.release(repo, "v2.16.0")
    for title, body, file in PROPOSED:
        github.open_pull_request(repo, title, body.format(by_title["Publish type stubs"].number), files=[file])
    github.push(repo, {reports.CONFIG: FOR_THE_PAGES + FILES[reports.CONFIG]})
    await bot.settle()
    for place, report in enumerate(HELD_ISSUES):
        await bot.open_issue(repo, *report, by=f"latecomer-{place}")
    await fill_sources(bot, repo)
    await asyncio.sleep(bot.service.settings.catch_up_seconds)  # no sooner are a new comment's reactions counted
    await bot.service.queue.put(BacklogJob.about(await bot.store.repositories.get(repo.id)))
    await bot.settle()


async def fill_sources(bot, repo):
    """One issue for which each source has something."""
    github = bot.github
    await bot.install("acme/helm-chart", demo_sources.SIBLING)
    github.answer(github.open_discussion(repo, *demo_sources.DISCUSSION), demo_sources.ANSWER)
    title, body, file = demo_sources.FIX
    github.open_pull_request(repo, title, body, files=[file])
    await bot.settle()
    issue = await bot.open_issue(repo, *demo_sources.REPORT, by="wall-display")
    await bot.say(issue, "Does it come back by itself, if you wait?")
    await bot.say(issue, "No, only after a reload.", by=issue.author)


async def run(folder, pages):
    async with FakeGitHub() as github:
        github.limits.enabled = False
        # Every setting that names a place is given, so that the environment can't point the demo at anything real.
        places = {"data_dir": folder, "database_url": None, "upstream_api_url": None, "upstream_token": None}
        places["sentence_model"] = "off"
        values = {name.lower(): value for name, value in github.environment().items()} | places
        settings = Settings(
            _env_file=None, **values, host="127.0.0.1", port=0, write_interval_seconds=0, catch_up_seconds=3
        )
        async with serving(settings) as running:
            github.webhook_url = f"{running.url}/api/github/webhooks"
            bot = Bot(github, running.service, running.url, None)
            console.quiet = pages
            repo = await show_comments(bot)
            console.print("\nTo open the review pages on this repository, with no GitHub account:\n\n  make demo-pages")
            if pages:
                await fill_pages(bot, repo)
                click.echo(f'Open {running.url}/review and sign in as "maintainer". Ctrl+C ends the demo.')
                await told_to_stop()


@click.command()
@click.option("--pages", is_flag=True, help="Keep serving the review pages.")
def main(pages):
    click.echo("Starting tracetriage and a fake GitHub on this machine…")
    with TemporaryDirectory() as folder:
        asyncio.run(run(Path(folder), pages))


if __name__ == "__main__":
    main()
