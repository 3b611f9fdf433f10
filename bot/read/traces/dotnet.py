""".NET exceptions in any display language, and as Mono and Unity print them."""

import re
from collections.abc import Iterator

from ..report import Error, Frame
from ..stacks import Found, Stack, error_above, error_of, find_frames, last_lines, stacks

_AT = "at|bei|à|en|em|in|w|v|в|на|在|於|于|場所|위치:|ved|vid|bij|konum:|kohteessa|hely:|σε|עבור|عند"
_FRAME = re.compile(
    rf"""
    (?<![^\s"'])
    (?: (?:{_AT}) \s+ (?:\(wrapper\ [\w-]+\)\ )?
        (?:(?:async\ |static\ )?[\w<>\[\],.?]{{1,100}}\ (?=\w+\.\S+\())??      # a return type
      | (?<!\S) (?= [A-Z][^\s(]{{1,400}}+\ ?\([^()\n]{{0,600}}+\)\ \(at\s      # Unity writes no "at" first
                  | Unity(?:Engine|Editor)\.[^\s(]{{1,400}}+\ ?\( )
      | (?: ^\ {{0,8}} (?= [A-Z][^\s(]{{1,400}}+\ ?\([^()\n]{{0,600}}+\) (?:\ \+\d+|\ in\ .+|\ *)$ ) )   # nor ASP.NET
    )
    (?P<function> [^\W\d][\w`]{{0,200}}+
        (?: (?:\.\.?|[+:/]) [\w`<>$|]{{1,200}}+ | \[[\w,. `\[\]]{{1,200}}?\] ){{1,40}} )
    \ ? \( (?P<parameters> (?:[\w`&*\[\]<>,.?+=\s]|\([\w ,]{{0,100}}\)){{0,1000}}+ ) \)
    (?: \+(?:MoveNext)\(\) )?
    (?: \ \[0x[0-9a-f]+\] )?
    (?: \s+ (?: \(at | [^\W\d]{{1,12}}:? ) \s+
        (?P<file> (?:[A-Za-z]:)?[^\n:()]{{1,300}}?\.(?:cs|vb|fs|cshtml|razor|xaml) )
        : (?:[^\W\d]{{1,12}}(?:\ [^\W\d]{{1,12}})?\ ?)? (?P<line>\d{{1,9}})
      | \ \(at\ <[0-9a-f]{{32}}>:\w{{1,10}}\) )?                                   # Unity, with no symbols
    """,
    re.VERBOSE | re.MULTILINE,
)
_THROWN = re.compile(
    r"""
    (?<![\w.]) (?!Exception:\ [\w.]{1,200}Exception\b)
    (?P<type> (?:\w{1,60}[.+]){0,12} (?=[A-Z])\w{0,100}Exception ) (?:`\d\S{0,200}?)? (?:\ \(0x\w+\)|\ \(\d+\))?
    (?: \ ?[:：]\ ? | [ \t]*$ | \ (?:was\ unhandled|occurred)(?:\ by\ user\ code)? | \s+(?=HResult=|at\ [A-Z]) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_END_OF_INNER = re.compile(r"---[^\n]{0,60}(?i:inner|intern|внутренн|内部|內部|내부)[^\n]{0,60}---")
_NO_CALL = re.compile(r"\([A-Z][\w.`\[\]<>&]* \w+[,)]|^Unity|\) \(at ")  # a parameter that is declared, not passed
_BRACKETED = re.compile(r"^\[(\w+Exception\b.*)\]$", re.MULTILINE)  # on ASP.NET's error page
_STACK_HEADING = re.compile(r"\s(?:Stack ?[Tt]race:|Source=)")


def parse(text: str) -> Iterator[Found]:
    waiting: list[Error] = []  # outer exceptions are named first, and their frames come last
    for stack in stacks(text, find_frames(_FRAME, text, _frame), gap=3, ends=_ends_stack):
        is_outer = bool(waiting and _END_OF_INNER.search(stack.before))
        if not is_outer:
            waiting = _errors(stack)
        error = waiting.pop() if waiting else None
        if any(frame.line for frame in stack.frames) or _is_output(stack, text, error):
            yield stack.trace("dotnet", error, secondary=is_outer)


def _is_output(stack: Stack, text: str, error: Error | None) -> bool:
    """Prose says "in Foo.Bar()" too, but in mid-sentence, and source code has calls with no "at" before them."""
    printed = [text[hit.start : hit.end] for hit in stack.hits]
    if all(line.lstrip().startswith(str(frame.function)) for line, frame in zip(printed, stack.frames, strict=True)):
        return bool(error) and len(printed) > 1 and any(map(_NO_CALL.search, printed))
    lead = stack.before.rpartition("\n")[2]
    is_alone = not lead.strip() or lead.endswith("  ") or printed[0].endswith("]")
    return stack.is_listed(text) or bool(error and (is_alone or str(error.type).startswith("System.")))


def _ends_stack(between: str) -> bool:
    return bool(_END_OF_INNER.search(between) or _THROWN.search(between))


def _frame(match: re.Match[str]) -> Frame | None:
    is_java = re.fullmatch(r"Native\s*Method|Unknown\s*Source|[\w$]+\.(?:java|kt|scala|groovy)", match["parameters"])
    if is_java or not re.search(r"[.:]", match["function"]) or match["function"].islower():
        return None
    return Frame(match["function"], match["file"], int(match["line"]) if match["line"] else None)


def _errors(stack: Stack) -> list[Error]:
    """The exception above the frames and those inside it, outermost first."""
    errors = map(_error, last_lines(stack.before, 15).split("--->"))
    return [error for error in errors if error]


def _error(text: str) -> Error | None:
    error = error_above(_BRACKETED.sub(r"\1", text), _THROWN, 15)
    # Visual Studio copies an exception as a list of fields.
    return error and error_of(error.type, _STACK_HEADING.split((error.message or "").split("Message=")[-1])[0])
