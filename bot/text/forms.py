"""The fields of an issue that was written in a form or from a template, and what the reporter put in them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..domain.errors import UserError
from .markdown import lines_of, own_words
from .yaml_document import Document

Templates = tuple[tuple[str, str], ...]  # (file name, text)

MAX_TEMPLATES = 20

_TEMPLATE = re.compile(r"(?:\.github/|docs/)?issue_template(?:\.md|/(?!config\.)[^/]+\.(?:md|ya?ml))", re.IGNORECASE)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---.*?\n---", re.DOTALL)
_HEADING = re.compile(r" {0,3}(?:#{1,6} +(.{1,200})|\*\*([^*]{1,200})\*\*:? *)")
_ITEM = re.compile(r" {0,6}(?:[-*+] +)?([^:]{1,150}):\**(?: +(.*))?")
_EXAMPLE = re.compile(r"[(\[](?:e\.? ?g\b|for example)[^()\[\]]{0,200}[)\]]", re.IGNORECASE)
# What says nothing in any project: a blank, an option that was not ticked, or a line of GitHub's stock template.
_NO_ANSWER = re.compile(
    r"[\W_]*+(?:no response|n/?a|todo|tbd|\d)?[\W_]*+|```\w*|[-*] \[ \] .*|<[^<>=/]+>"
    r"|a clear and concise description of .*|steps to reproduce the behaviou?r:|if applicable, add screenshots .*"
    r"|add any other context .*|\d\. (?:[\w ]+ ['‘\"]\.{3,4}['’\"]|see error)",
    re.IGNORECASE,
)


class _Heading(NamedTuple):
    name: str
    level: int  # 0 for a bold line


def is_template(path: str) -> bool:
    return _TEMPLATE.fullmatch(path) is not None


def field_name(label: str) -> str:
    """The form in which names are compared: lower-case words."""
    return " ".join(re.findall(r"[^\W_]+", label.lower()))


def is_any_of(names: Iterable[str], wanted: Iterable[str]) -> bool:
    return not set(map(field_name, names)).isdisjoint(map(field_name, wanted))


def filled_in(body: str, templates: Templates = ()) -> str:
    """Without hints, blanks and the lines of a template that were left as they were. Headings stay."""
    untouched = _template_lines(templates)
    lines = (line.rstrip() for line in lines_of(_EXAMPLE.sub("", _HIDDEN.sub("", body))))
    return "\n".join(
        line
        for line in lines
        if _HEADING.fullmatch(line)
        or line.lstrip().startswith("```")
        or not (line.strip() in untouched or _is_blank(line))
    )


def form_fields(body: str, templates: Templates = ()) -> dict[str, str]:
    """The answers by `field_name`: what stands below a heading, or after "Name:". Blank fields are left out."""
    text, answers = filled_in(body, templates), defaultdict[str, list[str]](list)
    offered = frozenset[str]().union(*_template_fields(templates))
    above: list[_Heading] = []  # an answer may have headings of its own, so a line can be below several
    for line, words in zip(lines_of(text), own_words(text), strict=True):
        if words and (heading := _heading(line)):
            field = next((each for each in reversed(above) if each.name in offered), None)
            if field and heading.name not in offered and (heading.level != field.level or not answers[field.name]):
                answers[field.name].append(line)
                del above[above.index(field) + 1 :]
            elif heading.level in (levels := [each.level for each in above]):
                del above[levels.index(heading.level) :]
            above.append(heading)
        elif not _is_blank(line):
            item = _ITEM.fullmatch(line)
            if item and not _is_blank(item[2] or ""):
                answers[_item_name(item)].append(item[2])
            if not item or item[2] or not line.lstrip().startswith(("-", "*")):  # else it is a question left open
                for name in {each.name for each in above}:
                    answers[name].append(line)
    return {name: "\n".join(lines) for name, lines in answers.items() if lines}


def offered_fields(body: str, templates: Templates = ()) -> frozenset[str] | None:
    """The fields, blank ones too, of the form or template that it was written in. None if it is free text."""
    shown = _field_names(body)
    used = max(_template_fields(templates), key=lambda fields: (len(fields & shown), -len(fields)), default=shown)
    if body.startswith("### "):  # GitHub writes out every field of a form, as the form was that day
        return shown
    return used | shown if templates and len(used & shown) * 2 > len(used) else None


def without_headings(text: str) -> str:
    return "\n".join(line for line in lines_of(text) if not _HEADING.fullmatch(line))


def _heading(line: str) -> _Heading | None:
    found = _HEADING.fullmatch(line.rstrip())
    return _Heading(field_name(found[1] or found[2]), line.split()[0].count("#") if found[1] else 0) if found else None


def _item_name(item: re.Match[str]) -> str:
    return field_name(re.sub(r"\(.*\)", "", item[1]))


def _field_names(text: str) -> frozenset[str]:
    lines = [line.rstrip() for line, words in zip(lines_of(text), own_words(text), strict=True) if words]
    headings, items = filter(None, map(_heading, lines)), filter(None, map(_ITEM.fullmatch, lines))
    return frozenset([*(heading.name for heading in headings), *map(_item_name, items)])


def _is_blank(line: str) -> bool:
    return len(line) < 300 and bool(_NO_ANSWER.fullmatch(line.strip())) and not line.strip().isdigit()


@lru_cache(maxsize=16)
def _template_lines(templates: Templates) -> frozenset[str]:
    texts = (_blank_report(*template) for template in templates)
    return frozenset(line.strip() for text in texts for line in lines_of(_EXAMPLE.sub("", _HIDDEN.sub("", text))))


@lru_cache(maxsize=16)
def _template_fields(templates: Templates) -> tuple[frozenset[str], ...]:
    return tuple(_field_names(_blank_report(*template)) for template in templates)


def _blank_report(name: str, template: str) -> str:
    """The body that it gives if nothing is typed. GitHub does not offer a form that is malformed."""
    if name.lower().endswith(".md"):
        return _FRONT_MATTER.sub("", template)
    with suppress(UserError, TypeError, KeyError, AttributeError):
        fields = (item["attributes"] for item in Document(template).values["body"] if item["type"] != "markdown")
        return "\n\n".join(f"### {field.get('label', '')}\n\n{field.get('value') or ''}" for field in fields)
    return ""
