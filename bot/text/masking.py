"""Hides credentials and keeps the rest, code included: for quotes from staff, and for log lines.

A stranger's text goes through `redaction`, which does not depend on recognising a credential.
"""

import re

import re2

MASK = "[masked]"

_TOKENS = re2.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*)"
    r"|gh[pousr]_[\w.-]{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|xapp-[\w-]{10,}"
    r"|\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|SG\.[\w.-]{30,})"
    r"|\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)"
)
_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-]pass|pwd|secret|credentials?|token|cookie"
    r"|(?:api|access|account|private|secret)[_ -]?key|(?-i:_KEY|-Key))"
)
_VALUE = r"""[^\s"'`&;,…]"""
_ARGUMENT = r"(?:\s+|', ')"  # in a shell's command, or in Python's list
# In each of these the first and the last group stay, and what stands between them is the secret.
_BETWEEN = [
    re2.compile("(?i)" + pattern)
    for pattern in (
        r"(://[^\s/:@]*:)[^\s/]+(@)",
        r"(://)[\w-]{20,}(@)",
        r"""(authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token)\s+)[\w.~+/=-]+()""",
        r"(\bbearer\s+)[\w.~+/=-]{16,}()",
        rf"([?&](?:key|sig|code|[\w-]*signature)=){_VALUE}+()",
        r"([?&][\w-]+=)[0-9a-f]{20,}()",
        rf"""({_NAME}["']?\s*[:=]\s*b?")[^"…]+(")""",
        rf"""({_NAME}["']?\s*[:=]\s*b?')[^'…]+(')""",
        rf"(cookie: [\w-]+=|{_NAME}=|--[\w-]*?(?:pass(?:word)?|secret|token|api-key){_ARGUMENT}){_VALUE}+()",
        rf"""([\s'](?:-u|--user){_ARGUMENT}["']?[^\s:]+:){_VALUE}+()""",
        rf"((?:mysql|maria|sshpass)[^\n`]*?[\s']-p{_ARGUMENT}?){_VALUE}+()",
        # After a colon there is often just prose ("password: required"), so the value must hold a digit.
        rf"""({_NAME}(?: provided)?["']?\s*(?::\s+|=\s*)){_VALUE}*\d{_VALUE}{{2,}}()""",
        # So it is after a label in Markdown, XML, a table, .netrc or a sentence, where it must look like a secret.
        rf"""({_NAME}(?: is)?[*_`"' \t:=|>]{{1,8}})(?P<doubtful>[\w!#$%^+=@~-]{{8,}})()""",
    )
]
_LONG = re.compile(r"(?<![A-Za-z0-9])(?<!_(?=Z))[A-Za-z0-9]{16,}")  # _Z starts a mangled name
_SYLLABLE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_DIGEST_LENGTHS = (40, 64)  # commits and checksums, which are public


def masked(text: str) -> str:
    text = _TOKENS.sub(MASK, text.encode(errors="replace").decode())
    for pattern in _BETWEEN:
        text = pattern.sub(_hide_between, text)
    return _LONG.sub(lambda match: MASK if _is_key(match[0]) else match[0], text)


def holds_credential(comment: str) -> bool:
    """Whether a comment that was posted earlier shows what would now be masked."""
    shown = re.sub(r"\]\(https://\S+\)|<!-- tracetriage .*", "", comment)  # the bot's own links and marker
    return masked(shown) != shown


def syllables(name: str) -> list[str]:
    """The runs of letters and of digits: Conv, 2, D, Backprop."""
    return _SYLLABLE.findall(name)


def is_random(part: str) -> bool:
    """Whether letters and digits alternate as they do in a generated key, and not in a name."""
    runs = syllables(part)
    return sum(map(str.isdigit, runs)) > 2 or (len(part) >= 10 and len(part) < 2.5 * len(runs))


def _hide_between(match: re.Match[str]) -> str:
    before, *doubtful, after = match.groups()
    return before + MASK + after if all(map(_looks_secret, doubtful)) else match[0]


def _looks_secret(value: str) -> bool:
    """It has letters and digits, and is no snake_case or SHOUTED_NAME."""
    return bool(re.search(r"\d", value) and re.search("[A-Za-z]", value)) and not re.fullmatch(
        r"[a-z\d]*_[a-z\d_]*|[A-Z\d]*_[A-Z\d_]*", value
    )


def _is_key(token: str) -> bool:
    if re.fullmatch(r"(?:0x)?[0-9a-fA-F]+", token):
        return len(token) >= 32 and len(token) not in _DIGEST_LENGTHS
    return is_random(token)
