"""Undoes what copying and pasting does to a program's output, once, ahead of all parsers."""

from .escapes import plain_characters, unescape_strings
from .logs import drop_prefixes, unfold_records
from .markup import drop_decoration, drop_html, restore_underscores, unquote
from .wraps import unwrap


def repair(text: str) -> str:
    """The text as it was before pasting. Its Markdown structure and log prefixes stay."""
    text = drop_html(plain_characters(text))
    unfolded = unfold_records(unescape_strings(text))
    text = text if unfolded == text else plain_characters(unfolded)
    return unwrap(restore_underscores(unquote(text)))


def bare_output(repaired: str) -> str:
    """What the program itself printed: no log prefixes or inline Markdown, and one process at a time."""
    return drop_prefixes(drop_decoration(repaired))
