"""A saved reply's variables. Only a reply that is written under `template:` has any, so no other text is touched."""

import re
from collections.abc import Mapping

# What each one reads as where its value is not known. An unknown reporter is left out.
VARIABLES = {
    "reporter": "",
    "version": "your version",
    "os": "your system",
    "latest_release": "the newest release",
    "repository": "this repository",
}

# "${{ secrets }}" is a workflow's, and a backslash keeps the braces as it does any other sign of Markdown.
_VARIABLE = re.compile(
    r"""(?P<before>(?:,? )?@?)(?P<lead>\b(?:[Vv]ersion |v))?(?<![$\\])\{\{ *(?P<name>[\w.-]+)"""
    r"""(?: +or +(?P<quote>["'])(?P<default>.*?)(?P=quote))? *\}\}(?P<after>[,:]? ?)"""
)
_OPENING = re.compile(r"(?<![$\\])\{\{.{0,40}")
_DROPPED = "\0"  # stands where a sentence has lost its first word
# Only a plain word takes the capital: not an address, a file's name or "macOS".
_NEW_START = re.compile(rf"{_DROPPED}(?P<word>[a-z]+(?=['’]|[,.:;!?]?(?:\s|$)))?")


class ReplyTemplate(str):
    __slots__ = ()


def variables_in(text: str) -> list[str]:
    return [match["name"].lower() for match in _VARIABLE.finditer(text)]


def malformed_variable(text: str) -> str | None:
    match = _OPENING.search(_VARIABLE.sub("", text))
    return match and match[0]


def uses(reply: str, variable: str) -> bool:
    return isinstance(reply, ReplyTemplate) and variable in variables_in(reply)


def filled(reply: str, values: Mapping[str, str | None]) -> str:
    """The values are put in as they stand, and are not searched for variables in turn."""

    def fill(match: re.Match[str]) -> str:
        name, before, after = match["name"].lower(), match["before"], match["after"]
        before = before.removesuffix("@") if name == "reporter" else before  # the value has its own
        opens_sentence = (reply[: match.start()] + before).rstrip(" ")[-1:] in ("", "\n", ".", "!", "?")
        if value := values.get(name) or match["default"]:
            return before + (match["lead"] or "") + value + after
        if match["default"] is None and (words := VARIABLES[name]):  # with no lead: not "version your version"
            return before + (words.capitalize() if opens_sentence else words) + after
        return before + _DROPPED if opens_sentence else after  # "Thanks, @ann." becomes "Thanks."

    if not isinstance(reply, ReplyTemplate):
        return reply
    return _NEW_START.sub(lambda match: (match["word"] or "").capitalize(), _VARIABLE.sub(fill, reply))
