"""The invented past of the demo's repository: a dashboard toolkit, whose users keep meeting the same few faults."""

import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

RELEASES = ["2.1.0", "2.2.0", "2.2.1", "2.3.0", "2.4.0", "2.4.1"]
SYSTEMS = {
    "Ubuntu 22.04": "/home/user/.venv/lib/python{python}/site-packages/",
    "Debian 12": "/opt/app/lib/python{python}/site-packages/",
    "Fedora 39": "/usr/lib/python{python}/site-packages/",
    "macOS 14.2": "/Users/user/venv/lib/python{python}/site-packages/",
    "Windows 11": "C:/Python/Lib/site-packages/",
}


@dataclass(frozen=True)
class Fault:
    reports: list[tuple[str, str]]  # title and story, oldest first
    error: str = ""
    frames: tuple[str, ...] = ()  # "file function", outermost first
    marked: int = 0  # how many of the later reports maintainers have closed as duplicates
    days: int = 360  # since the first report
    system: str | None = None
    release: str | None = None


FAULTS = [
    Fault(
        [
            ("Histogram crashes when every value is the same", "My column holds only zeros, and the histogram widget raises instead of drawing one bar."),
            ("ZeroDivisionError in the axis ticks", "It happens when a filter leaves a single row in the chart."),
            ("Chart goes blank for a constant series", "A sensor reported 20.0 all night and the dashboard would not draw it."),
            ("Can't plot a flat line", "If the minimum equals the maximum, rendering the chart fails."),
            ("Dashboard dies when a filter matches one row", "Pick a region with one sale and the whole page shows an error."),
            ("Sparkline fails on constant data", "A sparkline of a constant series takes the dashboard down. One different value and it draws."),
        ],
        "ZeroDivisionError: float division by zero",
        ("dashboard.py render", "charts/base.py draw_axes", "charts/scale.py nice_ticks", "charts/scale.py tick_step"),
        marked=2,
    ),
    Fault(
        [
            ("CSV import fails on a file from Excel", "The file opens everywhere else. It has customer names with accents."),
            ("Can't load a table with Polish names", "Loading stops at the first row that has a letter outside ASCII."),
            ("UnicodeDecodeError when uploading a CSV", "The same upload works on my colleague's Linux laptop."),
            ("Import wizard rejects a UTF-8 file", "I saved it as UTF-8 twice to be sure, and the import still fails."),
            ("Emoji in a cell breaks the CSV source", "Our survey export has emoji in the free-text column."),
        ],
        "UnicodeDecodeError: 'charmap' codec can't decode byte 0x9d in position {n}: character maps to <undefined>",
        ("sources/__init__.py open_source", "sources/csv.py read_table", "sources/csv.py sniff_dialect"),
        marked=1,
        system="Windows 11",
    ),
    Fault(
        [
            ("Date filter broken after upgrading", "The date range picker worked last week. Now any range gives a traceback."),
            ("TypeError from the date range picker", "My timestamps come from PostgreSQL and have a time zone."),
            ("'Last 7 days' preset crashes", "Choosing a preset in the date filter fails when the column is in UTC."),
            ("Filtering on a timestamptz column fails", "Columns without a time zone can still be filtered by date."),
            ("Date range picker crashes on UTC timestamps", "Since the upgrade, picking a date range raises on every column that has a time zone. Going back one release fixes it."),
        ],
        "TypeError: can't compare offset-naive and offset-aware datetimes",
        ("session.py on_change", "filters/chain.py apply_filters", "filters/dates.py within_range", "filters/dates.py clamp_bounds"),
        days=75,
        release="2.4.0",
    ),
    Fault(
        [
            ("Server error when two people open a dashboard", "It only shows up with several viewers at once."),
            ("Live refresh stops after a tab is closed", "Closing one browser tab ends the live updates for everyone else."),
            ("RuntimeError in broadcast under load", "About once an hour with thirty viewers connected."),
            ("Wall display freezes when a viewer disconnects", "The live refresh never comes back until I restart the server."),
        ],
        "RuntimeError: dictionary changed size during iteration",
        ("server/loop.py tick", "server/hub.py publish", "server/hub.py broadcast_patch"),
        marked=1,
        days=240,
    ),
    Fault(
        [
            ("Nested tabs can't be exported to PDF", "A tab group inside another tab group makes the PDF export fail."),
            ("PDF export hits the recursion limit", "The report has tabs within tabs. Exporting to PNG is fine."),
            ("Scheduled report never arrives", "The nightly PDF job ends with this in the log."),
        ],
        "RecursionError: maximum recursion depth exceeded",
        ("export/pdf.py export_pdf", "export/pages.py paginate", "layout/tabs.py flatten_tabs"),
        days=150,
    ),
    Fault(
        [
            ("Import fails since NumPy was upgraded", "A fresh install no longer imports."),
            ("Binary incompatibility error on start", "I only ran the upgrade of all packages."),
            ("Docker image stopped working after a rebuild", "Nothing changed on our side."),
        ],
        "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject",
        ("__init__.py <module>", "fast/__init__.py load_kernels"),
        marked=1,
        days=200,
    ),
    Fault(
        [
            ("Legend overlaps the chart on narrow screens", "On a phone the legend is drawn over the bars, so neither can be read."),
            ("Legend covers the bars on mobile", "With a narrow screen the legend overlaps the chart. It should move below it."),
            ("Chart legend overlaps the plot on a phone", "The legend is drawn over the chart when the screen is narrow."),
        ],
    ),
    Fault(
        [
            ("Keep the table's sort order after a refresh", "Each live refresh resets the sort order of the table to the first column."),
            ("Table sort order resets on every refresh", "I sort the table by revenue, and the next live refresh resets the order."),
        ],
        days=120,
    ),
    Fault(
        [
            ("Dark theme: tooltip text is unreadable", "Tooltips have dark grey text on a black background in the dark theme."),
            ("Tooltips unreadable with the dark theme", "The tooltip text is nearly black on a black background."),
        ],
        days=90,
    ),
]  # fmt: skip

SINGLES = [
    ("Add a Sankey diagram", "It would suit our funnel reports."),
    ("Document the plugin hooks", "The reference lists them without their arguments."),
    ("Support Parquet sources", "Most of our data is stored that way."),
    ("Slider ignores the step setting", "With step=5 it still moves by one."),
    ("Broken link in the tutorial", "The link to the sample data gives a 404."),
    ("Allow a custom favicon", "We embed dashboards in our own portal."),
    ("Keyboard focus is lost in dialogs", "Tab moves behind the open dialog."),
    ("Map markers drift when zooming", "They settle a few pixels off."),
    ("Publish type stubs", "Editors can't complete the options of a widget."),
    ("Gauge shows too many decimals", "It prints 33.333333 where 33.3 would do."),
    ("Sign in through a reverse proxy", "Our proxy already sets a header with the user's name."),
    ("Translate the built-in buttons", "Apply and Reset are always in English."),
    ("Heatmap colours are reversed", "High values are blue, against the manual."),
    ("Cache query results on disk", "A restart makes every dashboard slow for a while."),
    ("Pivot totals count hidden rows", "The sum includes rows that were collapsed."),
    ("Drop support for Python 3.8", "It has reached its end of life."),
    ("Upload button accepts only one file", "Selecting several keeps just the last."),
    ("Markdown widget strips footnotes", "They vanish without a warning."),
    ("Startup takes eight seconds", "Most of it is spent importing unused backends."),
    ("Add an example with DuckDB", "It took me a while to find the connection string."),
]

# Pull requests, each with the file that it changes. Only the last names its issue.
MERGED = [
    (
        "Stop map markers from drifting when zooming",
        "Markers settled a few pixels off after a zoom.",
        "maps/markers.py",
    ),
    ("Leave hidden rows out of pivot totals", "The sum included rows that were collapsed.", "tables/pivot.py"),
    ("Keep footnotes in the Markdown widget", "They were stripped without a warning.", "widgets/markdown.py"),
]
PROPOSED = [
    ("Keep the keyboard focus inside dialogs", "Tab no longer moves behind the open dialog.", "widgets/dialog.py"),
    ("Generate and publish type stubs", "With them, editors can complete the options of a widget.", "tools/stubs.py"),
    ("Ship py.typed", "Fixes #{}", "py.typed"),
]


def history():
    """Lines of a history file, the last of them from a few days ago."""
    dice, now = random.Random(1), datetime.now(UTC)
    faults = FAULTS + [Fault([report], days=dice.randrange(10, 400)) for report in SINGLES]
    reports = [
        (fault.days - (fault.days - 2) * (place / len(fault.reports)) ** 0.6, fault, place)
        for fault in faults
        for place in range(len(fault.reports))
    ]
    lines, first = [], {}
    for number, (days, fault, place) in enumerate(sorted(reports, key=lambda report: -report[0]), 1):
        title, story = fault.reports[place]
        original = first.setdefault(id(fault), number)
        line = {
            "number": number,
            "title": title,
            "body": "\n\n".join(filter(None, [story, *_details(fault, days, dice)])),
            "user": {"login": f"reporter-{number}"},
            "created_at": (now - timedelta(days=days)).isoformat(),
        }
        lines.append(line | ({"state": "closed", "duplicate_of": original} if 0 < place <= fault.marked else {}))
    return lines


def _details(fault, days, dice):
    system, python = fault.system or dice.choice(list(SYSTEMS)), dice.choice(["3.10", "3.11", "3.12"])
    release = fault.release or dice.choice(RELEASES[: max(2, len(RELEASES) - int(days) // 80)])
    folder = SYSTEMS[system].format(python=python)
    frames = [
        f'  File "{folder}widgets/{file}", line {len(file + function) * 7 + dice.randrange(4)}, in {function}'
        for file, function in map(str.split, fault.frames)
    ]
    trace = ["```", "Traceback (most recent call last):", *frames, fault.error.format(n=dice.randrange(9000)), "```"]
    return "\n".join(trace) if frames else "", f"- OS: {system}\n- Python: {python}\n- widgets version: {release}"


AREAS = {
    "charts": ("chart-owner", r"chart|histogram|plot|legend|axis|sparkline|gauge|heatmap|tooltip"),
    "sources": ("storage-owner", r"csv|parquet|import|upload|duckdb|query"),
    "filters": ("filter-owner", r"date|filter"),
    "server": ("release-owner", r"server|viewer|refresh|proxy"),
}


def with_staff(lines):
    """Staff have labelled and answered all but the last weeks' issues, so the bot has something to learn from."""
    for line in lines:
        answered = datetime.fromisoformat(line["created_at"]) + timedelta(hours=5)
        areas = [area for area, (_, words) in AREAS.items() if re.search(words, line["title"], re.IGNORECASE)][:1]
        if answered < datetime.now(UTC) - timedelta(days=28):
            labels, when = [*areas, "bug" if "Traceback" in line["body"] else "polish"], answered.isoformat()
            person = {"login": AREAS[areas[0]][0] if areas else "maintainer"}
            line |= {"labels": labels, "label_events": [{"label": name, "created_at": when} for name in labels]}
            line["comments"] = [{"user": person, "created_at": when, "body": "Thanks, I will take a look."}]
    return lines
