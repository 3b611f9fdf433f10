"""A small calendar's docs, and reports that they answer."""

PAGES = {
    "README.md": "# Widgets\n\nA calendar for the terminal.\n\n## Install\n\nDownload the installer and run it.\n",
    "docs/sync.md": """# Syncing

Calendars are pulled every hour.

## Behind a proxy

If the connection times out behind a corporate proxy, set the proxy address in `WIDGETS_PROXY`.

## Self-signed certificates

Add the authority's bundle to the trust store, or the server is refused.
""",
    "docs/themes.rst": "Themes\n======\n\nPick the colours in the preferences.\n\nFonts\n-----\n\nAny monospaced font will do.\n",
}
BEHIND_PROXY = "docs/sync.md#behind-a-proxy"
CERTIFICATES = "docs/sync.md#self-signed-certificates"

PROXY = "Connection times out behind a proxy", "At work we have a corporate proxy, and the connection times out there."
# It shares no word with the section that answers it.
HANDSHAKE = (
    "Handshake aborted with unknown issuer",
    "Every login to our intranet host ends in: handshake aborted, unknown issuer.",
)
UNRELATED = "Add birthdays", "I would like a reminder on my friends' birthdays."
