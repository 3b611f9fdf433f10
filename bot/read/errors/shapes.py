"""The shapes in which programs print an error on a line, and how surely each ended the run.

A shape is the signs and the verbose pattern of a `Rule`. With no `message` group, the message is on the lines below;
with an `indented` group, only if those are indented. With a `reasons` group, the first reason below is added.
"""

from collections.abc import Sequence
from enum import IntEnum


class Weight(IntEnum):
    SUMMARY = 1  # says only that something else failed
    LOGGED = 2  # programs carry on after such lines
    REPORTED = 3  # "ERROR:" opens a log's line as often as a tool's last words
    SIGNAL = 4  # ended the run, but an error before it says more
    STATED = 5
    FATAL = 6


_START = r"^[ >*│\#\d.]{0,12}?"  # after indentation, a bullet, or the seconds that Docker's builder counts
_AFTER_NAME = rf"(?:{_START}|(?<=:\ )|(?<=\]\ )|(?<=\d\ -\ )|\d:\d+\ )"  # or after a name or a place in a file
_PROSE = (
    r"(?i:the|this|that|an?|my|same|following|see|get|got|with|no|actual|expected|full|new|another|first|second|of)"
)
_FAILURE = r"(?:[Ff]ailed\ to|[Cc]annot|[Cc]an't|[Cc]ould\ not|[Cc]ouldn't|[Uu]nable\ to)"
_SYSTEM_ERRORS = (  # some without their first letter, which Go writes in lower case
    "o such file or directory|ermission denied|not found|not permitted|xec format error|onnection refused"
    "|already in use|o space left|oo many open files|ead-only file system|Cannot allocate memory|Invalid argument"
)
_QUOTED_PANIC = r"(?P<message>(?:(?!',\ \S{1,300}:\d).)+)"

SHAPES: dict[Weight, list[tuple[Sequence[str], str]]] = {
    Weight.FATAL: [
        ("panic! (", r":\ (?P<type>panic)!\ (?P<message>\(.+)"),  # GHC's
        ("internal compiler error", r"(?P<type>internal\ compiler\ error):\ (?P<message>.+)"),
        ("panicked at", rf"(?P<type>panic)ked\ at\ (?:\S{{1,300}}:\d+:(?:\ |$)|'){_QUOTED_PANIC}?"),
        (
            "anicked",  # a handler of the program's own, which says what it was doing
            r"\b(?P<type>[Pp]anic)ked\ (?:at\ \S{1,300}\ )?(?:when|while|in)\ .{1,300}?:\ `?(?P<message>.+?)`?$",
        ),
        ("panicked (crashed)", r"(?P<type>panic)ked\ \(crashed\)\.$"),  # color-eyre's
        ("failed at '", rf"task\ (?:'[^'\n]{{0,80}}'\ )?failed\ at\ '{_QUOTED_PANIC}"),
        (
            ("panic: ", "atal error", "fatal: ", "Parse error"),
            rf"{_AFTER_NAME}(?:PHP\ )?(?P<type>panic|fatal|(?:[Ff]atal|Parse)\ error)(?:\ [A-Z]+\d+)?"
            r":\ +(?!Uncaught\ \S+:)(?P<message>.+)",
        ),
        (
            ("Process terminated.", "Unhandled "),
            r"(?:Process\ terminated\.|Unhandled\ [Ee]xception[:.])\ (?!\S+(?:Error|Exception)[:(])(?P<message>.+)",
        ),
        (" by GPU node", r"(?P<message>(?:Memory\ access\ fault|HW\ Exception)\ by\ GPU\ node.+)"),
        (
            ("amdgpu", "Xid "),
            r"(?P<message>(?:\[\w+\]\ (?:no-)?(?:retry\ )?page\ fault"
            r"|GPU\ fault\ detected|ring\ \S+\ timeout|Xid\ \().*)",
        ),
    ],
    Weight.STATED: [
        (
            ("Error", "Exception"),
            r"""
            (?<![^\s`"'(\[*]) (?<!except\ )(?<!class\ )(?<!raise\ )(?<!as\ )(?<!case\ )(?<!Raises:\ )
            (?P<type> (?:\w{1,60}(?:\.|::|\\)){0,12}
                      (?: [A-Z]\w{0,80}?(?:Error|Exception) | (?<=[.:\\])(?:Error|Exception)
                        | (?:(?<=Uncaught\ )|^)Exception | Error(?=\ \[[A-Z_]+\]) | (?<=Uncaught\ )Error )
                      (?:\ \[[A-Z_]{1,60}\])? )
            (?: :\ + | \((?=[A-Z]\w+\ \w+\ |[\w-]+,\ .*\bnull,) | \ \((?=.+\):$) )
            (?P<message>[^\n`]*+(?:`[^\n`]{1,80}[`'][^\n`]*+)*+)
            """,
        ),
        ("** (", r"\*\*\ \((?P<type>[A-Z][\w.]{1,100})\)\ (?P<message>.+)"),
        (
            ("Error)", "Exception)"),
            r":\d+:(?:in\ [`'][^'\n]{1,200}':)?\ (?P<message>.{1,500})\ \((?P<type>[A-Z][\w:]+)\)$",
        ),
        (".lua:", r"\.lua:\d+:\ (?!in\ )(?P<message>.+)"),
        (
            "rror",
            rf"""
            {_AFTER_NAME} (?!{_PROSE}\ )
            (?P<type> (?:[A-Za-z][\w+-]{{0,20}}\ (?:internal\ )?)? [Ee]rror
                      (?:\[\w{{1,20}}\]|\ [A-Z]{{1,6}}\d{{3,5}})? )
            (?:\ response\ from\ daemon|\ from\ server\ \(\w+\))?
            :\ + (?!internal\ compiler) (?!\[[\w-]+\]$) (?P<message>\S+[ -].+)
            """,
        ),
        (
            "Error in ",
            r"^\W{0,4}(?P<type>Error)\ in\ (?:[\w.:$]{1,100}\(.{0,200}?\)\ ?|\S{0,200}[\]`]\ ):\ (?P<message>\S.*)",
        ),  # R's
        (
            ("Prelude.", "Maybe.", "Map.", "Data."),  # a partial function of Haskell's, after the program's name
            r"(?<![^\s`])[a-z][\w-]{0,60}:\ (?P<message>[A-Z]\w+(?:\.[A-Z]\w+)*\.[a-z!][\w!]*:\ [^`\n]+)",
        ),
        (
            ("× ", "✘ ", "x Failed", "x No "),
            rf"{_START}(?<!\d)(?:[×✘]|x(?=\ Failed|\ No\ ))\ (?:\[ERROR\]\ )?(?P<message>[A-Za-z].+)",
        ),
        (
            ("ERR_", "SQLSTATE", "ERROR ", "ORA-"),
            r"^\ *(?P<type>ERR_[A-Z_]{3,60}|SQLSTATE\[\w+\]|ERROR\ \d+\ \(\w+\)|ORA-\d+):?\ +(?P<message>\S+\ .+)",
        ),
        (
            (" not found: ", " not loaded: ", "Failed assertion: "),
            rf"{_AFTER_NAME}(?P<message>(?:[A-Z][a-z]+\ not\ (?:found|loaded)|Failed\ assertion):\ .+)",
        ),
        (
            (".go:", "e: "),
            r"^(?:\S{1,300}\.go:\d+:\d+:|e:\ \S{1,300}\.kts?:(?:\d+:\d+|\ \(\d+,\ \d+\):))"
            r"\ (?P<message>.+)",
        ),
        ("error:", r"(?<=\d:\ )(?P<type>error):(?:\ \[[\w-]+\])*\ *$"),
        ("rror:", r"^(?P<type>[Ee]rror):(?P<indented>\ *)$"),
        (
            ("Error", "Exception"),
            r'(?:^\ *|in\ thread\ "[^"]*"\ )'
            r"(?P<type>(?:\w{1,60}[.\\]){2,12}[A-Z]\w{1,80}(?:Error|Exception))(?P<indented>\ *)$",
        ),
        (
            ("not be resolved", "unmet dependencies", "compatible set of", "not solve", "ompatible versions for"),
            # A package manager's verdict, with its reasons below.
            r"""^\ *(?P<message>(?:Your\ (?:requirements|lock\ file)|The\ following\ packages\ have|Could\ not\ solve
                                 |Bundler\ could|\[!\]\ CocoaPods\ could)\ .+?)(?P<reasons>\ *)$""",
        ),
        ("n error occurred", r"^\ *(?P<message>An\ error\ occurred\ (?:while|during|when)\ .+)"),
        ("solving failed", r"^\ *(?:(?:So|And),?\ )?(?P<message>[Bb]ecause\ .+version\ solving\ failed)"),
        ("*** No rule", r"\*\*\*\ (?P<message>No\ rule\ to\ make\ .+)"),
        ("E: ", rf"{_START}E:\ (?P<message>[A-Z]\S*\ .+)"),
        (
            ("CMake Error", "What went wrong:", "error message:", "Error in "),
            r"^\W{0,4}(?:(?P<type>CMake\ Error)\b.*|What\ went\ wrong|error\ message"
            r"|Error\ in\ (?:`[^`]+`|\S+\(.*\ )):\ *$",
        ),
        (
            ("ndefined ", "shared libraries"),
            r"""(?P<message>(?:undefined\ (?:reference\ to|symbol:)|Undefined\ symbols\ for
                              |error\ while\ loading\ shared\ libraries:)\ .+)""",
        ),
        (
            _SYSTEM_ERRORS.split("|"),
            rf"""{_START}(?:exec\ )?(?=[a-z./~-])(?!https?:|(?:warning|note|hint|help|info):)
                 [^\s:]{{1,200}}(?::{{1,2}}\w+)*:\ (?:line\ \d+:\ |\d+:\ )?
                 (?!(?:warning|error|fatal\ error):)
                 (?P<message>.{{0,400}}(?-x:{_SYSTEM_ERRORS}).*)""",
        ),
        (" is not recognized as", r"(?P<message>'[^'\n]{1,200}'\ is\ not\ recognized\ as\ .+)"),
        (
            " line ",
            r"^(?!\s|BEGIN\ failed|Compilation\ failed)(?P<message>.{1,600}?)"
            r"\ at\ (?:\S+\.(?:p[lm]|t|cgi)|\S*/[\w-]+|-e|\(eval\ \d+\))\ line\ \d+\b",
        ),
        (".swift, line ", rf"{_START}(?!\w+\ \w+:)(?P<message>[A-Z].{{1,400}}):\ file\ \S+\.swift,\ line\ \d"),
        (" was thrown", r"^\W{0,4}The\ following\ (?P<type>\w{1,60})\ was\ thrown\b.{0,300}:\ *$"),  # Flutter's
        ("terminating ", r"(?:terminating\ in\ do_boot|Runtime\ terminating\ during\ boot)\ \((?P<message>.+)\)"),
    ],
    Weight.REPORTED: [
        ("error ", r"^(?P<type>error)\ (?P<message>[A-Z][a-z]+\ .+|\S+@\S+:\ .+)"),  # Yarn's
        ("ERROR:", rf"{_AFTER_NAME}(?P<type>(?:[A-Z]{{2,10}}\ )?ERROR):\ +(?P<message>\S+[ (].+)"),
        (("_ERROR_", "_ERR_"), r"\b(?P<type>[A-Z]\w{0,40}?_ERR(?:OR)?_[A-Z_]{3,60}):\ (?P<message>[A-Za-z]+\ \S+\ .+)"),
        (tuple(f"E{digit}" for digit in range(1, 10)), rf"{_START}(?P<type>E\d{{2,4}}):\ (?P<message>[A-Z].+)"),  # Vim
        (("fail: ", "crit: "), r"^(?:fail|crit):\ [\w.]{1,200}\[\d+\]$"),  # .NET's console logger
        (": (", r"^[a-z][\w-]{1,20}:\ \(\d{1,3}\)\ (?P<message>[A-Za-z]+\ .+)"),  # with its exit status, as curl's
    ],
    Weight.LOGGED: [
        ('"error"', r'"error":\ ?(?:\{.{0,40}?"message":\ ?)?"(?P<message>[^"\n\ ]+\ [^"\n]+)'),
        (
            ("rror", "essage"),
            r"""\b(?:[Ee]rror|[Mm]essage):?\ ([`"])(?P<message>(?:\S{1,200}+\ ){2}.{1,500}?)\1(?!\w)""",
        ),
        (
            ("ailed to", "annot", "an't", "ould not", "ouldn't", "nable to", "rror ", "denied"),
            rf"""^\ {{0,8}}(?P<program> \[\d+\]\  | (?!(?:warning|note|hint|help|info):)[a-z./][\w./-]{{1,80}}
                                       (?:\ [0-9a-f:.]{{12}})? :\ )?  # a driver adds its device's address
                 (?:\[!\]\ )? (?P<message>(?:(?:[A-Z]\w+\ (?:\w+\ )?(?=could))?{_FAILURE}
                                        |[Ee]rror\ (?:\w+ing|while|at)|[Pp]ermission\ denied)\ .+)""",
        ),
    ],
}
