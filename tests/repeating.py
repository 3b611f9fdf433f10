"""An invented history in which staff give two replies again and again, each to reports of one kind."""

from tests.labelled import labelled_history

NAMES = ["Ada", "Bram", "Cleo", "Dev", "Emre", "Fay", "Gus"]
EXPORTS = "Exports are drawn by the print engine, which is a project of its own. Please report this there: https://example.org/print"
LOGINS = "Hi {name}, version {version} has an old sign-in library. Please upgrade to {newest} and tell us whether it still happens."


def repeating_history():
    lines = labelled_history()
    for place, line in enumerate(lines):
        version, reply = f"2.{place}.1", line["comments"][0]
        line["body"] = f"I run widgets {version}."
        reply["body"] = {
            "exporter": f"@{line['user']['login']} {EXPORTS}",
            "gatekeeper": LOGINS.format(name=NAMES[place % 7], version=version, newest=f"3.{place // 9}.0"),
            "mapper": f"Thanks for the clear report, which helped a great deal. This was fixed by #{900 + place}, so I am closing it.",
        }[reply["user"]["login"]]
    return lines
