"""Reports for a small repository: the same bugs told twice, and different bugs that look alike."""

from datetime import UTC, datetime, timedelta

from tracetriage.domain.issue import Issue
from tracetriage.read import read_report
from tracetriage.search.digest import digest
from tracetriage.search.issues.history import History

START = datetime(2024, 1, 1, tzinfo=UTC)


def filed(number, story, **fields):
    """An issue with its digest. Issues come a day apart, each from another reporter."""
    defaults = {"author": f"reporter-{number}", "created_at": START + timedelta(days=number)}
    issue = Issue(*story, number=number, **defaults | fields)
    return issue, digest(issue, read_report(issue.title, issue.body), None)


def history_of(*stories):
    history = History()
    for number, story in enumerate(stories, 1):
        history.put(*filed(number, story))
    return history


def likely(history, issue, digest, *arguments, **options):
    found = history.duplicates(issue, digest, *arguments, **options)
    return [duplicate.issue.number for duplicate in found if duplicate.tier == "likely"]


def traceback(error, *frames, root="/usr/lib/python3/site-packages"):
    calls = "".join(
        f'  File "{root}/app/{file}.py", line {len(root) + len(name)}, in {name}\n' for file, name in frames
    )
    return f"\n```\nTraceback (most recent call last):\n{calls}{error}\n```\n"


def form(what):
    return f"""### Before you start
- [x] I have searched the existing issues and found no duplicate
Thank you for taking the time to fill in this report. Please give us enough detail to reproduce the problem.
### What happened?
{what}
### What did you expect?
It should work.
### Environment
- Operating system: Ubuntu 22.04
- Python version: 3.11.4
- Installed with: pip
If you are able to, attach the output of the diagnostics command and any relevant configuration files.
"""


SYNC = [("cli", "main"), ("sync", "pull"), ("calendar", "merge_events"), ("recurrence", "expand_rule")]
EXPORT = [("cli", "main"), ("export", "write_report"), ("tables", "format_cell")]
NONE = "AttributeError: 'NoneType' object has no attribute 'get'"

CRASH = (
    "Sync crashes on repeating events",
    "Pulling my work calendar stops with this:" + traceback("KeyError: 'UNTIL'", *SYNC),
)
CRASH_AGAIN = (
    "Can't update anything since Tuesday",
    "It dies every time. Any idea?" + traceback("KeyError: 'UNTIL'", *SYNC, root="/home/me/venv/lib"),
)

SAME = {
    "same trace": (CRASH, CRASH_AGAIN),
    "same trace, ordinary error": (
        ("Export fails", "Writing the monthly report fails." + traceback(NONE, *EXPORT)),
        (
            "AttributeError with empty cells",
            "My sheet has gaps, and I get" + traceback(NONE, *EXPORT, root="C:/Python311/Lib"),
        ),
    ),
    "same distinctive error": (
        (
            "Server will not start",
            "After the upgrade:\n```\nFATAL: journal segment 0000012 has a torn checkpoint header, refusing to replay\n```",
        ),
        (
            "Broken after a power cut",
            "The log ends with\n```\nFATAL: journal segment 0000977 has a torn checkpoint header, refusing to replay\n```\nHow do I recover?",
        ),
    ),
    "same assertion": (
        (
            "Training stops in epoch 3",
            "```\nsolver: /src/pool.cc:88: void Pool::release(Block*): Assertion `block->owner == this' failed.\nAborted (core dumped)\n```",
        ),
        (
            "Abort with two workers",
            "With one it is fine.\n```\nsolver: /opt/b/pool.cc:91: void Pool::release(Block*): Assertion `block->owner == this' failed.\n```",
        ),
    ),
    "same description": (
        (
            "Dark theme resets after restart",
            "I choose the dark theme in the settings, but after restarting the app it is back to the light theme.",
        ),
        (
            "Theme setting is not saved",
            "Every time I restart, the theme goes back to light although I had selected dark in settings.",
        ),
    ),
    "same story, longer": (
        (
            "Data loader hangs with num_workers > 0",
            "Training freezes at the start of the second epoch when the DataLoader uses several workers. With num_workers=0 it runs. No error is printed and the GPU sits idle.",
        ),
        (
            "Freeze after first epoch with multiple workers",
            "If I set num_workers to 4, training hangs forever once the first epoch ends. GPU usage drops to zero. Setting num_workers=0 avoids it.",
        ),
    ),
    "same story in a form": (
        (
            "CSV import drops the last row",
            form("When a CSV file has no trailing newline, the import silently skips its last row."),
        ),
        (
            "Last line missing after importing CSV",
            form("I imported a CSV without a newline at the end and the last row is missing."),
        ),
    ),
    "same story in Chinese": (
        ("导出表格时中文文件名乱码", "导出表格的时候，如果文件名包含中文，下载的文件名就会变成乱码。"),
        ("中文文件名导出后乱码", "文件名是中文的表格，导出下载以后文件名显示乱码。"),
    ),
    "posted twice": (("Add a keyboard shortcut for archiving", "Archiving takes three clicks."),) * 2,
}

DIFFERENT = {
    "only a form": (
        ("Login button does nothing", form("Clicking the login button has no effect in Safari.")),
        ("Wrong total on invoices", form("The invoice total ignores the discount.")),
    ),
    "an untouched form": (("Bug", form("")), ("Bug report", form(""))),
    "only a topic": (
        (
            "CSV import drops the last row",
            "When a CSV file has no trailing newline, the import silently skips its last row.",
        ),
        (
            "CSV import should let me choose the delimiter",
            "My bank uses semicolons. Please add an option to the import dialog.",
        ),
    ),
    "only a feature": (
        (
            "Dark theme resets after restart",
            "I choose the dark theme in the settings, but after restarting the app it is light.",
        ),
        ("Links are unreadable in the dark theme", "Blue on black has too little contrast in the dark theme."),
    ),
    "only a segfault": (
        (
            "Segmentation fault when loading a model",
            "Loading a quantised checkpoint gives\n```\nSegmentation fault (core dumped)\n```",
        ),
        ("Segmentation fault on exit", "Closing the preview window gives\n```\nSegmentation fault (core dumped)\n```"),
    ),
    "only a hang": (
        ("Program hangs", "It hangs forever with no output when the proxy needs a password."),
        ("Hangs with no output", "Resizing a huge animated GIF never finishes."),
    ),
    "the same ordinary error elsewhere": (
        ("AttributeError: 'NoneType' object has no attribute 'get'", "While syncing:" + traceback(NONE, *SYNC)),
        ("AttributeError: 'NoneType' object has no attribute 'get'", "While exporting:" + traceback(NONE, *EXPORT)),
    ),
    "the same callers, another fault": (
        CRASH,
        (
            "Sync crashes behind a proxy",
            "Pulling stops with this:" + traceback("TimeoutError: timed out", *SYNC[:2], ("http", "fetch")),
        ),
    ),
    "another missing module": (
        ("Fails to start", "```\nModuleNotFoundError: No module named 'yaml'\n```"),
        ("Plotting is broken", "```\nModuleNotFoundError: No module named 'tkinter'\n```"),
    ),
    "only a failed build": (
        ("Cannot install on Alpine", "musl lacks execinfo.h\n```\nerror: command 'gcc' failed with exit status 1\n```"),
        (
            "Wheel does not build with CUDA 12",
            "nvcc rejects compute_35\n```\nerror: command 'gcc' failed with exit status 1\n```",
        ),
    ),
    "two typos": (
        ("Typo in README", "'recieve' should be 'receive'."),
        ("Typo in the install guide", "It says 'pyhton'."),
    ),
    "a recurring chore": (
        ("Release 1.4.0", "Update the changelog, tag the commit and publish the wheels."),
        ("Release 1.5.0", "Update the changelog, tag the commit and publish the wheels."),
    ),
}

OTHERS = [
    ("Document the plugin API", "There is no page on writing plugins."),
    ("Support PostgreSQL", "SQLite is too slow for our team."),
    ("Timezone is wrong in reminders", "Reminders fire an hour late since daylight saving began."),
    ("Memory grows during long runs", "After a day the process uses 8 GB."),
    ("Translate the interface into French", "I can help with this."),
    ("Search ignores accents", "Looking for cafe should find café."),
    ("Docker image runs as root", "Our cluster forbids that."),
    ("Progress bar flickers", "Seen in Windows Terminal."),
    ("Attachments over 10 MB are refused", "The limit should be configurable."),
    ("Flaky test on CI", "test_retry fails about once a week."),
    ("Sort tags alphabetically", "They appear in the order of creation."),
    ("Printing cuts off the right margin", "On A4 paper only."),
]
