"""What a report lacks: what the config requires, and what nobody can act without."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...learning.kinds import kind_of, named_kind
from ...problems.advice import QUESTIONS, questions_for
from ...problems.problem import ProblemMatch
from ...read import read_report
from ...read.product import names_a_build, product_names
from ...read.report import Report
from ...read.tags import has_steps
from ...text.forms import field_name, filled_in, form_fields, without_headings
from ...text.quoting import verbatim
from ..case import Case

VERSION = "the exact version that you run"
STEPS = "the steps that lead to it"
USUAL = {"version": VERSION, "os": QUESTIONS["os"], "steps": STEPS}

_ASKS_FOR_STEPS = re.compile(r"\b(?:repro\w*|steps|example|mcve|mre|test case|snippet)\b")
_ASKS_FOR_A_SYSTEM = re.compile(r"\b(?:os|operating system|platform|distribution|distro)\b")
# Steps in a sentence: "when I save an empty sheet", "after running the installer".
_TELLS_STEPS = re.compile(
    r"\b(?:when(?:ever)?|if|after|while|then) (?:i\b|we\b|you\b|\w+ing\b|[`'\"])|\bi ran\b|\bclick"
    r"|\b(?:tr(?:y|ied|ying)|attempt(?:ed|ing)) to\b",
    re.IGNORECASE,
)

_REQUEST_TITLE = re.compile(
    r"\b(feature|request|proposal|suggestion|rfc|docs?|documentation|should|could|typo|tests?|when possible)\b"
    r"|^\W*(add|allow|avoid|support|implement|improve|make|handle|prevent|provide|remove|use|fix|how|don'?t|do not)\b",
    re.IGNORECASE,
)
# The writer must have met the failure, and have said no more of it. "Better error when ..." only names one.
_SAW_A_FAILURE = re.compile(
    r"\b(?:(?:i|we)(?:'m| am| keep| just| always)* (?:get|got|getting|see|receive|received)"
    r"|it (?:just )?(?:gives|throws|shows|fails with)(?: me)?) (?:an|some) (?:error|exception)\b"
    r"(?!(?: message)?(?: (?:that|saying|about|like)|:))"
    r"|\b(?:it|the app|the program) (?:just |always )?(?:crashes|crashed|keeps crashing) ?(?:[.!,]|$)",
    re.IGNORECASE | re.MULTILINE,
)
# A picture, a link, code, quoted output or numbered steps all give a maintainer somewhere to start.
_SOMETHING_TO_GO_ON = re.compile(
    r"://|[`\"“{=]|<img|~~~|^(?: {4}|\t|>|\s{0,3}\d[.)] )|\w\(|(?:error|exception) ?:", re.I | re.M
)
_FEW_WORDS = 50

_FILLER = re.compile(
    r"\b(?:an?|the|your?|of|in|on|to|for|from|and|or|if|is|are|do|does|did|has|have|its?|that|this|which|what|whether"
    r"|how|many|much|used?|using|output|contents?|full|exact|name|please)\b"
)
_STEM = 5
_A_VALUE = re.compile(r"\d|[:=] *\S|\b(?:is|are|us(?:e|ing)|with)\b")


def phrase_for(name: str) -> str:
    return USUAL.get(name.lower()) or f"an answer to {verbatim(name)}"


def lacking(names: Iterable[str], case: Case) -> list[str]:
    """Those of the names that neither the report nor its replies supply."""
    body, templates = case.thread.issue.body, case.project.issue_templates
    report, fields = case.reading.report, form_fields(body, templates)
    replies = [comment.body for comment in case.thread.author_and_staff_replies()]
    if templates:  # their examples may stand in the report
        report = read_report(report.title, filled_in(body, templates), *replies, *case.thread.attachments)
    written = replace(report, text=without_headings(filled_in(report.text)))
    for reply in replies:
        fields |= form_fields(reply)
    product = product_names(case.project.full_name, case.project.config.product)
    # Nobody can check free text, so a reply to the question is taken at its word.
    has_replied = case.done.ask is not None and case.thread.answer_after(case.done.ask.after) is not None

    def has(name: str) -> bool:
        match name:
            case "version":
                return names_a_build(report, product, templates)
            case "os":
                return bool(report.environment.os) or any(map(_ASKS_FOR_A_SYSTEM.search, fields))
            case "steps":
                is_told = (
                    has_steps(written) or _TELLS_STEPS.search(written.text) or _has_a_command(written.text, product)
                )
                return has_replied or bool(is_told) or any(map(_ASKS_FOR_STEPS.search, fields))
            case _:
                return has_replied or name in fields

    return [name for name in names if not has(field_name(name))]


def _has_a_command(text: str, product: tuple[str, ...]) -> bool:
    """A line that runs the product or a script, pasted without its prompt."""
    programs = "|".join([*map(re.escape, product), r"\./[\w./-]+"])
    return (
        re.search(rf"(?m)^\W{{0,4}}(?:[A-Z_]+=\S* )*+(?:{programs})[\w-]* +(?!version|--version)[a-z;&-]", text)
        is not None
    )


def missing_from(case: Case, problems: Sequence[ProblemMatch]) -> tuple[str, ...]:
    """What `require` names, and what it takes to act on the report, as phrases."""
    report, required = case.reading.report, case.project.config.require
    phrases = list(map(phrase_for, lacking(required, case))) if required else []
    if problems:
        asked = questions_for(problems[0].problem, report)
        phrases += (each for each in asked if each in QUESTIONS.values() or not is_answered(each, case))
    elif _fails_without_saying_how(report):
        phrases += ["the full error message or stack trace, as text", STEPS]
    return tuple(dict.fromkeys(phrases))


def to_ask(missing: tuple[str, ...], case: Case, problems: Sequence[ProblemMatch]) -> tuple[str, ...]:
    """Requests and questions are asked nothing. Once staff are talking to the reporter, it is for them to ask."""
    thread, report = case.thread, case.reading.report
    if not missing or (named_kind([thread.issue.type]) or named_kind(thread.issue.labels) or "bug") != "bug":
        return ()
    required = set(map(phrase_for, case.project.config.require))
    staff_replied = any(thread.is_staff(comment.author) for comment in thread.comments)
    is_bug = problems or _fails_without_saying_how(report) or kind_of(thread.issue, report) == "bug"
    may_require = is_bug and (case.asked or case.done.ask or not staff_replied)
    return tuple(each for each in missing if (may_require if each in required else problems or not staff_replied))


def _fails_without_saying_how(report: Report) -> bool:
    if report.traces or report.errors or _REQUEST_TITLE.search(report.title):
        return False
    answers = re.sub(r"(?m)^(#+ .*|_No response_|\s{0,3}- \[[ xX]\].*)$", "", report.text)
    text = f"{report.title}\n{answers}"
    return len(text.split()) < _FEW_WORDS and bool(_SAW_A_FAILURE.search(text)) and not _SOMETHING_TO_GO_ON.search(text)


def is_answered(question: str, case: Case) -> bool:
    if case.done.ask and case.thread.answer_after(case.done.ask.after):
        return True
    text, wanted = filled_in(case.reading.report.text, case.project.issue_templates).lower(), _key_words(question)
    if commands := re.findall("`([^`]+)`", question.lower()):
        return all(command in text for command in commands)
    names = map(_key_words, form_fields(case.thread.issue.body, case.project.issue_templates))
    if not wanted or any(wanted <= name or (len(name) > 1 and name <= wanted) for name in names):
        return bool(wanted)
    sentences = (each for each in re.split(r"\n|[.?!] ", text) if len(each) < 300 and not each.startswith("#"))
    return any(all(word in each for word in wanted) and _A_VALUE.search(each) for each in sentences)


def _key_words(text: str) -> set[str]:
    return {word[:_STEM].removesuffix("s") for word in re.findall(r"[^\W_]+", _FILLER.sub("", text.lower()))}
