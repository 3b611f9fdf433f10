"""Reads the environment from the questions and answers of templates, forms, tables and `key: value` output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ...domain.version import ANY, DOTTED
from ...text.deferred import deferred
from .clues import Clue, Trust, outcome
from .hardware import architecture_in, gpu_in
from .names import KNOWN_NAME, QUESTION_WORDS, base_package, could_be_package, known, package_clues, plausible
from .systems import system_in

_BULLET = deferred(r"\A(?:[\s>*+•·#$%│├└─-]|\d{1,2}[.)] |\[x\]|(?:info|note): (?=[\w ]{1,20}: ))++")
_PAIR = deferred(
    r"((?:[^:=?\t( ]++|\([^()]{0,90}+\)| (?![-–—] |-+> |→|  (?! *+[:=])))++)"
    r"(?:\?:?|:(?!:)|=>?|\t| [-–—] | -+> | →|   )(.*)"
)
_BULLET_IN_MID_LINE = deferred(r" [-*] (?=[a-z][^:*-]{1,80}:)")
_RULE = deferred(r"[\s|:+-]++")
_LONGEST_LABEL = 130
_LONGEST_ANSWER = 200

_ASIDE = deferred(r"\([^()]*+\)|\[[^\]]*+\]")
_ASKS_VERSION = deferred(r"versi[oó]n|版本|versão|версия|\bver\b| -{1,2}vv?$")
_MAY_ASK = deferred(r"version|\bos\b|system|platform|gpu")  # a long label with none of these is prose or a log
_VERSION_SUFFIX = deferred(r"[._/-]++version(?:__)?\b")
_WORD = deferred(r"[@.]?[a-z][\w.+#/@-]*+", re.A)

_SYSTEM = deferred(
    r"(?:(?:host|desktop|client|server|device|mobile|guest|test|target|python) )?"
    r"(?:(?:os|operating systems?|platforms?|system|distro|distribution|linux distro|linux distribution|pretty_name"
    r"|goos|sys\.platform|os\.name|os_name|osname"
    r"|betriebssystem|sistema operacional|syst me|host_os|device|phone|environment"
    r"|sistema operativo|syst me d exploitation|description|under)[ /]*+)+"
    r"(?:release|build|arch|architecture|processor architecture|browser|kernel)?"
)
_SYSTEM_ELSEWHERE = ("系统", "операционная система", "운영체제")
_ARCHITECTURE = deferred(
    r"(?:(?:cpu|processor|system|os|host) )?(?:arch|architecture)|goarch|machine|cpu|processor|code|abi|chip|host|rid"
)
_GPU = deferred(r"(?:gpus?|graphics|video card|graphics cards?)(?:[ /]++(?:models?|memory|configuration|card|cpu))*")
_CUDA_AND_CUDNN = deferred(r"cuda[ /]*+cudnn")
_NONE = deferred(r"(?:no|none|not (?:installed|found|used|using)|false|cpu|nope)\b")
_GIT_DESCRIBE = deferred(r"v[\d.]++[\w-]{0,12}?-\d++-g[\da-f]++(?=\W{1,5}\d+\.\d)")
_VERSION = deferred(rf"(?:(?<![a-z\d.])(?:({KNOWN_NAME})[ _:=@.-]{{0,3}})?(?:[vr]\.? ?)?)(?<!\d)({ANY})(?! ?[gm]i?b\b)")
_ONLY_VERSION = deferred(rf"[v^~]?(?=\d+\.\d+\.\d)(?!\d+\.\d+\.\d+\.|\d\d?\.\d\d?\.20\d\d)({DOTTED})(?:$|[ +-])")
_OTHER_NAME = deferred(rf"(?<![a-z]){KNOWN_NAME}(?![a-z])")
_DISTRIBUTORS = frozenset({"anaconda", "conda", "miniconda", "pip", "docker", "homebrew", "graalvm"})


class Entry(NamedTuple):
    label: str
    answer: str


def entries(words: str) -> Iterator[Entry]:
    lines = words.split("\n")
    if "|" in words:
        yield from _table_entries(lines)
    lines = [item for line in lines for item in _restore_items(line)]
    items = [_item(line[: _LONGEST_LABEL + _LONGEST_ANSWER]) for line in lines]
    for index, (label, answer) in enumerate(items):
        if not answer and index + 1 < len(items) and not lines[index + 1].startswith("#"):
            next_label, next_answer = items[index + 1]
            # An unanswered question is followed by the next one, not by its answer.
            if not next_answer and not lines[index + 1].rstrip().endswith((":", "?")):
                answer = next_label
            elif next_label in ("version", "tag", "release", "gpu 0"):
                answer = next_answer
            elif lines[index].startswith("#") and " - " in lines[index + 1] and ":" not in lines[index + 1]:
                answer = f"{next_label} {next_answer}"  # an option of a list, as in "Desktop - Linux"
        if label and answer:
            yield Entry(label, answer)


def _restore_items(line: str) -> list[str]:
    """A list of questions that lost its line breaks still has its bullets."""
    items = _BULLET_IN_MID_LINE.split(line) if len(line) > 80 and ":" in line else []
    return items if len(items) > 2 else [line]


@lru_cache(maxsize=2048)  # a form's questions come back in every issue
def _item(line: str) -> Entry:
    line = _BULLET.sub("", line, count=1)
    pair = _PAIR.match(line)
    if pair and not (pair[1][:1].isdigit() and "." in pair[1]):
        return Entry(pair[1].strip(" _\"'"), pair[2].strip(" \t:=>_*\"',{")[:_LONGEST_ANSWER])
    return Entry(line.strip(" _*'\"")[:_LONGEST_ANSWER], "")


def _table_entries(lines: Sequence[str]) -> Iterator[Entry]:
    header: list[str] = []
    for index, line in enumerate(lines):
        if "|" not in line:
            header = []
        elif not _RULE.fullmatch(line):
            cells = [cell.strip()[:_LONGEST_ANSWER] for cell in line.strip().strip("|").split("|")]
            if index + 1 < len(lines) and _RULE.fullmatch(lines[index + 1]):
                header = cells
            else:
                yield from map(Entry, header, cells)  # one column for each question
            # Or one row. An editor's extensions go by the names of the languages that they serve.
            if len(cells) > 1 and header[:1] != ["extension"]:
                column = next((n for n, title in enumerate(header[1 : len(cells)], 1) if "version" in title), 0)
                yield Entry(f"{cells[0]} version", cells[column]) if column else Entry(cells[0], cells[1])


class Question(NamedTuple):
    subject: str
    certain: bool = True  # False where only the look of the answer can show that the label is a package


def field_clues(words: str) -> Iterator[Clue]:
    system = ""
    clues: list[Clue] = []
    for entry in chain.from_iterable(map(_single_questions, entries(words))):
        question, above, clues = _question(entry.label), clues, []
        if question:
            if not question.certain and any(known(clue.name) for clue in above) and re.fullmatch(DOTTED, entry.answer):
                question = Question(question.subject)  # one more line of a list of versions
            if question.subject == "os" and entry.answer[:1].isdigit():  # "OS: macOS", then "OS version: 13.6"
                entry = Entry(entry.label, f"{system} {entry.answer}".strip())
            elif question.subject == "os":
                system = entry.answer
            clues = list(_answer_clues(question, entry))
            yield from clues


def _single_questions(entry: Entry) -> Iterable[Entry]:
    """Splits "python/torch: 3.8 / 1.7.1"."""
    if "/" not in entry.answer or not known(entry.label.partition("/")[0]) or _CUDA_AND_CUDNN.search(entry.label):
        return [entry]
    labels, answers = ([part.strip() for part in text.split("/")] for text in entry)
    return map(Entry, labels, answers) if len(labels) == len(answers) else [entry]


@lru_cache(maxsize=4096)
def _question(label: str) -> Question | None:
    if (len(label) > 45 or label.count(" ") > 3) and not _MAY_ASK.search(label):
        return None
    if label.endswith((">", "<", "~", "!")):  # the first half of ">=": a requirement
        return None
    label = _ASIDE.sub(" ", label[6:-1] if label.startswith("print(") and label.endswith(")") else label).strip()
    words = [word.rstrip(".") for word in _WORD.findall(_VERSION_SUFFIX.sub(" ", label))]
    words = [word for word in words if word not in QUESTION_WORDS]
    subject = " ".join(words)
    if _SYSTEM.fullmatch(subject) or any(word in label for word in _SYSTEM_ELSEWHERE):
        return Question("os", certain=subject not in ("description", "environment", "device", "phone"))
    if _GPU.fullmatch(subject) or "显卡" in label:
        return Question("gpu")
    if label.startswith("驱动"):
        return Question("driver")
    if _ARCHITECTURE.fullmatch(subject):
        return Question("architecture")
    if _CUDA_AND_CUDNN.fullmatch(subject):
        return Question("cuda and cudnn")
    asks_version = bool(_ASKS_VERSION.search(label))
    if name := known(subject):
        return Question(name, certain=asks_version or subject == label)
    if 0 < len(words) <= 2 and system_in(subject) and not {"sdk", "api", "target"} & set(words):
        return Question(f"os {subject}")
    if "_version" in label or any(map(known, words[1:])):  # a variable, or a log's sentence about something known
        return None
    if 0 < len(words) <= (3 if asks_version else 1) and len(subject) < 50 and all(map(could_be_package, words)):
        return Question("-".join(words), certain=asks_version)
    return None


def _answer_clues(question: Question, entry: Entry) -> Iterator[Clue]:
    subject, answer = question.subject, entry.answer
    if subject == "os":
        yield from _system_clues(answer, question.certain)
    elif subject.startswith("os "):  # "macOS version: 14.2"
        if answer[:1].isdigit() and (system := system_in(f"{subject[3:]} {answer}")) and re.search(r"\d", system):
            yield Clue("os", system, Trust.PROSE)
        elif answer.isalpha() and "version" in entry.label and not _NONE.match(answer):  # a release's name
            yield Clue("os", system_in(f"{subject[3:]} {answer}"), Trust.HINT)
    elif subject == "architecture":
        if architecture := architecture_in(answer):
            yield Clue(subject, architecture, Trust.FIELD)
    elif _NONE.match(answer):
        if subject == "cuda and cudnn" or subject == "gpu" or known(subject):
            yield from (Clue(name, None, Trust.DENIAL) for name in subject.split(" and "))
    elif subject == "gpu":
        if gpu := gpu_in(answer):
            yield Clue(subject, gpu, Trust.FIELD)
    elif subject == "cuda and cudnn":
        yield from _cuda_clues(answer)
    else:
        yield from _package_clues(question, entry)


def _system_clues(answer: str, certain: bool) -> Iterator[Clue]:
    system = None if "watchos" in answer and "tvos" in answer else system_in(answer)  # the SDKs that Xcode has
    # "Description: Ubuntu 22.04" is from lsb_release, but most descriptions are prose.
    if system and (certain or (len(answer) < 60 and answer.startswith(system[:3].lower()))):
        yield Clue("os", system, Trust.FIELD)
        if architecture := architecture_in(answer):
            yield Clue("architecture", architecture, Trust.FIELD)


def _cuda_clues(answer: str) -> Iterator[Clue]:
    """Reads "11.0 / 8.0.5", where only the order says which is which, and "cuDNN 7, CUDA 10"."""
    unread = ["cuda", "cudnn"]
    for found in _VERSION.finditer(answer):
        name = known(found[1]) if found[1] else None
        if name is None and unread:
            fitting = [name for name in unread if plausible(name, found[2])]
            name = "cudnn" if "cudnn" in answer[: found.start()] or not fitting else fitting[0]
        if name in unread and plausible(name, found[2]):
            unread.remove(name)
            yield Clue(name, found[2], Trust.FIELD)


def _package_clues(question: Question, entry: Entry) -> Iterator[Clue]:
    answer = _GIT_DESCRIBE.sub("", entry.answer.rpartition("=> ")[2])  # envinfo: "wanted => installed"
    if not question.certain:
        if found := _ONLY_VERSION.match(answer):
            yield from package_clues(question.subject, found[1], Trust.LIST)
        return
    asked = bool(_ASKS_VERSION.search(entry.label))
    for found in _VERSION.finditer(answer):
        before = answer[: found.start(2)]
        named = {base_package(known(name) or "") for name in _OTHER_NAME.findall(before)} - _DISTRIBUTORS
        if len(before) > (40 if asked else 12) or named - {base_package(question.subject)} or "<" in before:
            return
        if not asked and ">" in before:  # a requirement
            return
        stands_first = not answer[: found.start()].strip(" [(")
        if ("." in found[2] or stands_first) and outcome(answer, *found.span()) != "works":
            yield from package_clues(question.subject, found[2], Trust.FIELD)
            return
