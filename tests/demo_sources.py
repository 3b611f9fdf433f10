"""What else the demo's project has: docs, a discussion, a sibling repository, and a reply that staff keep typing."""

from datetime import UTC, datetime, timedelta

DOCS = {
    "README.md": "# widgets\n\nDashboards in a few lines of Python.\n\n## Install\n\nRun `pip install widgets`.\n",
    "docs/charts.md": """# Charts

## Legends

A legend stands to the right of its chart. Pass `legend="below"` to move it, or `legend=None` to hide it.

## Colours

Each series takes the next colour of the theme. Pass `palette` to choose your own.
""",
    "docs/sources.md": """# Data sources

## CSV files

Files are read as UTF-8. For a file that Excel saved, pass `encoding="cp1252"`.

## Databases

Any SQLAlchemy address works. A query runs again at each refresh, unless you pass `cache`.
""",
    "docs/deploying.md": """# Deploying

## Behind a reverse proxy

Live refresh uses a WebSocket. nginx closes a quiet connection after 60 seconds, and the dashboard then stops updating.
Pass on the `Upgrade` header, and raise `proxy_read_timeout`.

## Docker

The image listens on port 8050, and reads its dashboards from `/app`.
""",
}
DISCUSSION = (
    "Live refresh stops after 60 seconds behind nginx",
    "Behind our nginx proxy the WebSocket is closed after 60 seconds, and live refresh stops until I reload the page.",
)
ANSWER = "nginx closes idle connections. Set `proxy_read_timeout 1h;` in the `location` block."
SIBLING = [
    {
        "title": "Live refresh stops after 60 seconds behind the nginx ingress",
        "body": "The nginx proxy closes the WebSocket with code 1006 after 60 seconds, and live refresh never reconnects.",
    },
    {"title": "The chart's default memory limit is too low", "body": "Pods are killed while a large table loads."},
    {"title": "Publish an image for ARM", "body": "Our cluster has only ARM nodes."},
]
FIX = (
    "Reconnect the WebSocket for live refresh when a proxy closes it",
    "Behind nginx the WebSocket was closed after 60 seconds, and live refresh stopped until a reload.",
    "server/hub.py",
)

ASK_FOR_CONFIG = "Please paste your proxy's configuration, and say whether it also happens when you connect directly."
_BEHIND_A_PROXY = [
    ("Blank page behind an nginx proxy", "Behind our nginx proxy the dashboard stays blank."),
    ("Live refresh is slow behind a proxy", "Through the nginx proxy each live refresh takes seconds."),
    (
        "WebSocket is refused behind nginx",
        "The nginx proxy answers the WebSocket with 400, so there is no live refresh.",
    ),
    ("Dashboard stops updating behind a proxy", "Live refresh stops behind the proxy of our office."),
]

REPORT = (
    "Live refresh stops after 60 seconds behind an nginx proxy",
    """Behind our nginx proxy the dashboard updates for **60 seconds**. Then the WebSocket is closed, and live refresh stops until I reload the page.

```
WebSocket connection to 'wss://example.com/live' closed: 1006
```

| widgets | Directly | Behind nginx |
|---|---|---|
| 2.15.0 | works | stops |
| 2.16.0 | works | stops |

<details><summary>The proxy's log</summary>

```
upstream timed out while proxying upgraded connection
```

</details>""",
)


def answered_alike(first):
    """Lines of a history file, numbered from `first`."""
    lines = []
    for place, (title, body) in enumerate(_BEHIND_A_PROXY):
        day, login = (datetime.now(UTC) - timedelta(days=90 - 20 * place)).isoformat(), f"operator-{place}"
        reply = {"user": {"login": "maintainer"}, "created_at": day, "body": f"@{login} {ASK_FOR_CONFIG}"}
        closed = {"state": "closed", "state_reason": "not_planned", "closed_at": day, "comments": [reply]}
        lines.append(
            {"number": first + place, "title": title, "body": body, "user": {"login": login}, "created_at": day}
            | closed
        )
    return lines
