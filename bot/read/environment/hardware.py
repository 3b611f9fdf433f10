"""The processor's architecture and the GPU, whose models are in models/environment/gpus.yml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ...domain.resources import read_data
from ...text.deferred import deferred
from ..rules import Rule, Rules
from .clues import Clue, Trust, prose_trust

_SPELLINGS = {
    "x86_64": r"x86[_-]64|amd64|x64",
    "arm64": r"aarch64|arm64e?|armv8|apple silicon|apple m[1-5]|m[1-5] (?:mac\w*|pro|max|ultra|chip)"
    r"|mac(?:book)?(?: pro| air| mini| studio)?,? \(?m[1-5]",
    "x86": r"i[36]86|ia32",
    "arm": r"armv[67]l?|armhf|armeabi",
    "ppc64le": r"ppc64le",
    "s390x": r"s390x",
    "riscv64": r"riscv64",
    "loongarch64": r"loong(?:arch)?64",
}
_NAME = Rule(
    ["64", "86", "armv", "armhf", "armeabi", "ia32", "s390", "apple", "m1", "m2", "m3", "m4", "m5"],
    r"(?<![a-z\d])(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _SPELLINGS.items()) + r")(?![a-z\d])",
)
_MOST_LINES = 20
_GPU_BEFORE = deferred(
    r"\b(?:nvidia|geforce|gpus?|card|colab|kaggle)(?: is)?[ :(,-]{1,3}(?:an? )?$|(?:显卡|gpu)[是为: ]{0,3}$|[张卡] ?$"
    r"|\b(?:(?:on|with|using|have) (?:an?|one|two|four|eight|my|a single|dual)|[1-8] ?[x×*]) ?$",
    re.A,
)
_GPU_AFTER = deferred(r" \(?(?:gpus?|cards?|\d\d ?gb?)\b")
_NO_GPU = deferred(r"cpu[ -]only|only (?:on |use |using )?(?:the )?cpu|no gpu\b|without (?:a )?gpu")
_TITLE_CASE = frozenset(
    {"ti", "super", "ada", "pro", "xp", "xe", "arc", "iris", "plus", "mali", "nano", "orin", "thor"}
)
_MOST_MENTIONS = 20


def architecture_in(answer: str) -> str | None:
    found = next(iter(_NAME.matches(answer)), None)
    return found.lastgroup if found else None


def architecture_clues(words: str) -> Iterator[Clue]:
    """The architecture in running text, unless that names several, as a build log or a list of downloads does."""
    mentions = islice(_NAME.matches(words), _MOST_LINES)
    names = {
        mention.lastgroup
        for mention in mentions
        if prose_trust(mention.string, *mention.span()) not in (None, Trust.WORKING)
    }
    if len(names) == 1:
        yield Clue("architecture", names.pop(), Trust.PROSE)


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    rule: Rule
    vague: bool


_MODELS = [
    Model(
        entry["name"],
        Rule(entry["sign"], rf"(?:(?<![a-z\d.])|(?<=\b\dx)){entry['pattern']}(?=x\d\b|[^a-z\d]|$)(?!\.\d)"),
        entry.get("vague", False),
    )
    for entry in read_data("environment/gpus.yml")
]
_RULES = Rules((model, model.rule) for model in _MODELS)


def gpu_in(answer: str) -> str | None:
    """The model that the answer to "Which GPU?" names."""
    if found := _mentions(answer):
        return _name(*min(found, key=lambda mention: mention[1].vague))
    apple = re.search(r"\bm[1-5](?: (?:pro|max|ultra))?\b", answer)
    return f"Apple {apple[0].title()}" if apple else None


def gpu_clues(words: str) -> Iterator[Clue]:
    for mention, model in sorted(_mentions(words)[:_MOST_MENTIONS], key=lambda mention: mention[1].vague):
        start, end = mention.span()
        if model.vague and not (_GPU_BEFORE.search(words[max(0, start - 30) : start]) or _GPU_AFTER.match(words, end)):
            continue
        if trust := prose_trust(words, start, end):
            yield Clue("gpu", _name(mention, model), trust)
    if ("cpu" in words or "gpu" in words) and _NO_GPU.search(words):
        yield from (Clue(name, None, Trust.DENIAL) for name in ("gpu", "cuda", "cudnn"))


def _mentions(text: str) -> list[tuple[re.Match[str], Model]]:
    """In the order of the text; of two that overlap, the one whose model is listed first."""
    found: dict[int, tuple[re.Match[str], Model]] = {}
    taken: set[int] = set()
    for model, mention in _RULES.matches(text):
        if taken.isdisjoint(range(*mention.span())):
            taken.update(range(*mention.span()))
            found[mention.start()] = mention, model
    return [found[start] for start in sorted(found)]


def _name(mention: re.Match[str], model: Model) -> str:
    words = " ".join(filter(None, mention.groups())).split()
    cased = (w.title() if w in _TITLE_CASE or (w.isalpha() and len(w) > 3) else w.upper() for w in words)
    return model.name.format(" ".join(cased)).replace("GFX", "gfx")
