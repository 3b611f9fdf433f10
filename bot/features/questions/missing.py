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
from ...read.stances import stances_alone
from ...read.tags import has_steps
from ...text.deferred import deferred
from ...text.forms import field_name, filled_in, form_fields, offered_fields, without_headings
from ...text.markdown import own_words
from ...text.quoting import verbatim
from ..case import Case

VERSION = "the exact version that you run"
STEPS = "the steps that lead to it"
ERROR = "the full error message or stack trace, as text"
USUAL = {"version": VERSION, "os": QUESTIONS["os"], "steps": STEPS}

_ASKS_FOR_STEPS = deferred(r"\b(?:repro\w*|steps|example|mcve|mre|test case|snippet)\b")
_ASKS_FOR_A_SYSTEM = deferred(r"\b(?:os|operating system|platform|distribution|distro)\b")
# Steps in a sentence: "when I save an empty sheet", "after running the installer".
_TELLS_STEPS = deferred(
    r"\b(?:when(?:ever)?|if|after|while|then) (?:i\b|we\b|you\b|\w+ing\b|[`'\"])|\bi ran\b|\bclick"
    r"|\b(?:tr(?:y|ied|ying)|attempt(?:ed|ing)) to\b"
    r"|\bcrash\w* (?:when|if|while|after|during|(?:on|at) (?:start|launch))",
    re.IGNORECASE,
)
_SENTENCE = deferred(r"(?<!\S)(?:[^\W\d_]{1,30}(?:['’-]\w{1,30})?,? ){6,40}[^\W\d_]{1,30}(?:[.!?]|$)")
_ENGLISH = deferred(  # short words that English does not share with its neighbours
    r"\b(?:the|and|to|of|for|with|it|is|are|be|not|this|that|when|from|at|on|in an?|my|we|you|but|or|has|have|can"
    r"|\w{3,}(?:ing|ed|ly))\b",
    re.IGNORECASE,
)
_OTHER_SCRIPT = deferred(r"[^\W\x00-\u024f]")
_SENTENCE_LETTERS = 12

_REQUEST_TITLE = deferred(
    r"\b(feature|request|proposal|suggestion|rfc|docs?|documentation|should|could|typo|tests?|when possible)\b"
    r"|^\W*(add|allow|avoid|support|implement|improve|make|handle|prevent|provide|remove|use|fix|how|don'?t|do not)\b",
    re.IGNORECASE,
)
# A fault in prose does not depend on anybody's version or system.
_ABOUT_PROSE = deferred(r"\b(?:typos?|misspel\w+|spelling|grammar|(?:broken|dead) links?)\b", re.IGNORECASE)
# The words in which people say that a program misbehaves.
_FAILURE = deferred(
    r"\b(?:fail\w*|error\w*|exceptions?|crash\w*|segfault\w*|segmentation|panic\w*|abort\w*|fault\w*|bug(?:s|gy)?"
    r"|hang(?:s|ing)?|hung|freez\w+|frozen?|stuck|deadlock\w*|unresponsive|time[sd]? ?out|leak\w*|corrupt\w*|los[te]s?"
    r"|br(?:oken?|eaks?)|regress\w+|wrong\w*|incorrect\w*|invalid|unexpected\w*|ignore[sd]|blank|disappear\w*"
    r"|unable|cannot|can['’]?t|(?:does|did|wo|is|are|could)n['’]?t|(?:does|did|will|is|are|could) not|not \w+(?:ing|ed)"
    r"|die[sd]|slow\w*|flicker\w*|glitch\w*|garbled|no longer|stop(?:s|ped)|nothing happens)\b",
    re.IGNORECASE,
)
# The writer must have met the failure, and have said no more of it. "Better error when ..." only names one.
_SAW_A_FAILURE = deferred(
    r"\b(?:get|gets|got|getting|see|receive[sd]?|gives|gave|throws|threw|shows|fail(?:s|ed) with)(?: me)?"
    r" (?:an|some) (?:error|exception)\b(?!(?: message)?(?: (?:that|saying|about|like)|:))"
    r"|(?<!\bif it )(?<!\bwith )(?<!\bof )(?<!\bfor )(?<!\bthat )"
    r"\b(?:crash(?:es|ed|ing)|segfault(?:s|ed|ing))\b(?! with\b)"
    r"|\A\W*(?:\w+ )?(?:crash|segfault) (?:on|at|when|while|after|during)\b",
    re.IGNORECASE,
)
# A picture, a link, code, quoted output, numbered steps or a crash's trigger in detail give a maintainer a start.
_SOMETHING_TO_GO_ON = deferred(
    r"://|[`\"“{=]|<img|~~~|^(?: {4}|\t|>|\s{0,3}\d[.)] )|\w\(|(?:error|exception) ?:"
    r"|\bcrash\w* (?:when|if|while|after)(?: [\w'’-]+,?){8}",
    re.IGNORECASE | re.MULTILINE,
)
_FEW_WORDS = 50
_TICKED = deferred(r"(?m)^\s*[-*] \[[xX]\].*")  # such as "I have searched for this bug"

_FILLER = deferred(
    r"\b(?:an?|the|your?|of|in|on|to|for|from|and|or|if|is|are|do|does|did|has|have|its?|that|this|which|what|whether"
    r"|how|many|much|used?|using|output|contents?|full|exact|name|please)\b"
)
_STEM = 5
_A_VALUE = deferred(r"\d|[:=] *\S|\b(?:is|are|us(?:e|ing)|with)\b")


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
    has_replied = has_responded(case)

    def has(name: str) -> bool:
        match name:
            case "version":
                return names_a_build(report, product, templates)
            case "os":
                return bool(report.environment.os) or any(map(_ASKS_FOR_A_SYSTEM.search, fields))
            case "steps":
                is_told = (
                    has_steps(written)
                    or _TELLS_STEPS.search(f"{report.title}\n{written.text}")
                    or _has_a_command(written.text, product)
                )
                return (
                    has_replied
                    or bool(is_told)
                    or _is_foreign(written.text)
                    or any(map(_ASKS_FOR_STEPS.search, fields))
                )
            case _:
                offered = offered_fields(body, templates)
                return has_replied or name in fields or (offered is not None and name not in offered)

    return [name for name in names if not has(field_name(name))]


def has_responded(case: Case) -> bool:
    """Nobody can check free text, so whatever the reporter writes after the question is taken at its word."""
    ask, thread = case.done.ask, case.thread
    aside = stances_alone(thread)
    changes = [change for change in ask.changes_since(thread) if change.reply not in aside] if ask else []
    return bool(ask and ask.state == "answered") or any(change.by == thread.issue.author for change in changes)


def _is_foreign(text: str) -> bool:
    """Whether it has a sentence in another language, which may tell the steps for all that the bot knows."""
    return any(
        len(_OTHER_SCRIPT.findall(line)) >= _SENTENCE_LETTERS
        or any(not _ENGLISH.search(sentence) for sentence in _SENTENCE.findall(line))
        for line in own_words(text)
    )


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
        phrases += [ERROR, *map(phrase_for, lacking(["steps"], case))]
    return tuple(dict.fromkeys(phrases))


def to_ask(missing: tuple[str, ...], case: Case, problems: Sequence[ProblemMatch]) -> tuple[tuple[str, ...], str]:
    """The part that the bot asks for by itself, and why it leaves out what `require` names, if it does."""
    thread = case.thread
    required = set(map(phrase_for, case.project.config.require)).intersection(missing)
    named = named_kind([thread.issue.type]) or named_kind(thread.issue.labels)
    if named not in (None, "bug"):
        return (), f"it is marked as a {named}" if required else ""
    staff_replied = any(thread.is_staff(comment.author) for comment in thread.comments)
    why_not = ""
    if required and not (problems or _tells_of_a_failure(case, is_marked=named == "bug")):
        why_not = "it does not read as a report of a failure"
    elif required and staff_replied and not (case.asked or case.done.ask):
        why_not = "staff have replied, so it is for them to ask"
    asked = (each for each in missing if (not why_not if each in required else problems or not staff_replied))
    return tuple(asked), why_not


def _tells_of_a_failure(case: Case, is_marked: bool) -> bool:
    """It takes evidence: what is neither a request nor a question need not be a bug."""
    issue, report = case.thread.issue, case.reading.report
    if _fails_without_saying_how(report):
        return True
    has_output = bool(report.traces or report.errors)
    if _ABOUT_PROSE.search(issue.title) and not has_output:
        return False
    is_request = _REQUEST_TITLE.search(issue.title)
    written = "" if is_request else without_headings(filled_in(report.text, case.project.issue_templates))
    if not (is_marked or has_output or _FAILURE.search(f"{issue.title}\n{_TICKED.sub('', written)}")):
        return False
    # A small edit can tip the model, and must not withdraw a question.
    return bool(case.done.ask and not is_request) or kind_of(issue, report, not is_request) == "bug"


def _fails_without_saying_how(report: Report) -> bool:
    if report.traces or report.errors or _REQUEST_TITLE.search(report.title):
        return False
    answers = re.sub(r"(?m)^(#+ .*|_No response_|\s{0,3}- \[[ xX]\].*)$", "", report.text)
    text = f"{report.title}\n{answers}"
    return len(text.split()) < _FEW_WORDS and bool(_SAW_A_FAILURE.search(text)) and not _SOMETHING_TO_GO_ON.search(text)


def is_answered(question: str, case: Case) -> bool:
    if has_responded(case):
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
