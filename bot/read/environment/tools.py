"""Reads what tools print about themselves and the machine: `uname`, `nvidia-smi`, `java -version`, banners and logs."""

import re
from collections.abc import Iterator

from ...domain.version import ANY, DOTTED
from ..rules import Rule, Rules
from .clues import Clue, Trust
from .hardware import architecture_in, gpu_in
from .names import package_clues
from .systems import system_in

_READERS = {"os": system_in, "architecture": architecture_in, "gpu": gpu_in}
_TRIPLE = r"(?P<architecture>\w+)-(?:unknown-|pc-|apple-)?(?P<os>linux|darwin|windows|freebsd)"
_UBUNTU_KERNEL = r"linux \S+ (\d\.\d+\.\d+)\S* #\d+(?:(~\d\d\.\d\d)[\d.]*)?-ubuntu smp"
_CUDNN_NUMBER = r"loaded cudnn version ([5-8](?=\d{3}\b)|9(?=\d{4}\b))0?(\d\d?)(?=\d\d\b)0?(\d\d?)\b"

# Each named group is a field of Environment, or a package.
_RULES = [
    Rule("linux ", r"\b(?P<os>linux) \S+ +\d\.\d+\.\d\S* #\d.{0,120}? (?P<architecture>x86_64|aarch64|i686|armv\w+)"),
    Rule("darwin kernel", r"(?P<os>darwin kernel version [\d.]+):.{0,120} (?P<architecture>x86_64|arm64)"),
    Rule("microsoft windows [", r"(?P<os>windows \[version [\d.]+)"),
    Rule("os name:", r'os name: (?P<os>"[\w ]+", version: "[\d.]+)'),  # mvn -v
    Rule("platform ", rf"platform (?P<os>\w+) -- python (?P<python>{DOTTED}), pytest-(?P<pytest>{DOTTED})"),
    Rule(["python 2", "python 3"], rf"^python (?P<python>{DOTTED})\+? (?:\((?:default|main|tags|v\d)|\|)"),
    Rule("(python ", rf"^pip (?P<pip>{DOTTED}) from .{{1,300}} \(python (?P<python>{DOTTED})\)"),
    Rule("used to build", rf"cuda used to build \w+: (?P<cuda>{DOTTED})|rocm used to build \w+: (?P<rocm>{DOTTED})"),
    Rule("compilation tools", rf"cuda compilation tools, release [\d.]+, v(?P<cuda>{DOTTED})"),
    Rule("nvidia-smi", rf"driver version: (?P<driver>{DOTTED})"),
    Rule("nvrm version", rf"kernel module(?: for \w+)? +(?P<driver>{DOTTED})"),
    Rule("reported version", rf"kernel reported version is: (?P<driver>{DOTTED})"),
    Rule("| 0000", r"^\| +\d+ +(?P<gpu>[^|]{3,40}) (?:on|off|wddm|tcc) +\|"),
    Rule(' version "', rf'(?:openjdk|java) version "(?P<java>{ANY})'),
    Rule("jre version", rf"jre version: [a-z ()]{{0,60}}?(?:[\w.+-]+ )?\((?P<java>{ANY})"),
    Rule("full thread dump", rf"vm \((?=\d\d\.0\.)(?P<java>{DOTTED})"),
    Rule("spring boot ::", rf"spring boot :: +\(v(?P<spring_boot>{DOTTED})"),
    Rule("-with-", r"\b(?P<os>linux-\d\S{1,80}-with-\S+)"),  # Python's platform()
    Rule(["stable-", "nightly-"], rf"^(?:stable|nightly)-{_TRIPLE}"),
    Rule("go version go", rf"go version go(?P<go>{DOTTED})\S* (?P<os>\w+)/(?P<architecture>\w+)"),
    Rule("goversion", rf"goversion=['\"]?go(?P<go>{DOTTED})"),
    Rule("goos=", r"\bgoos=['\"]?(?P<os>\w+)['\"]?$"),
    Rule("rustc ", rf"\brustc (?P<rustc>{DOTTED})\S* \([\da-f]{{7,}} "),
    Rule("host: ", rf"^host: {_TRIPLE}"),
    Rule("running on ", rf"rustc .{{1,60}} running on {_TRIPLE}"),
    Rule("node.js v", rf"^node\.js v(?P<node>{DOTTED})$"),
    Rule("ruby ", rf"\bruby (?P<ruby>{DOTTED}) ?\(\d{{4}}-[^\[]{{1,80}}\[(?:{_TRIPLE})?"),
    Rule("framework version: v", rf"^framework version: v(?P<dotnet>{DOTTED})"),
    Rule("flutter (channel", rf"flutter \(channel \w+, v?(?P<flutter>{DOTTED})\S*, on (?P<os>[^,]{{1,70}})"),
    Rule("runtime environment", rf"java version .{{0,40}}runtime environment.{{0,60}}\(build (?P<java>{DOTTED})"),
    Rule("host platform (", r"host platform \(\w+/(?P<architecture>\w+)"),  # Docker, of an image for another
    Rule("on ", r"^on (?P<os>linux|darwin|windows|freebsd)_(?P<architecture>\w+)$"),  # as Go names them
    Rule("os/arch:", r"os/arch: +(?P<os>\w+)/(?P<architecture>\w+)"),
    Rule("r version ", rf"\br version (?P<r>{DOTTED}) "),
    Rule("|  version ", rf"\(_\| \|  \|  version (?P<julia>{DOTTED})"),  # beside its logo
    Rule("this is perl", rf"\(v(?P<perl>{DOTTED})\) built for"),
    Rule("glorious glasgow", rf"version (?P<ghc>{DOTTED})"),
    Rule("gnu bash", rf"gnu bash, version (?P<bash>{DOTTED})"),
    Rule(["gcc ", "g++ ("], rf"^(?:gcc|g\+\+)(?: version:)? \([^()]{{1,60}}\) (?P<gcc>{DOTTED})"),
    Rule("build label", rf"build label: (?P<bazel>{DOTTED})"),
    Rule("mozilla/5.0", r"mozilla/5\.0 \((?:linux; |x11; |macintosh; intel )?(?P<os>[^()]{1,60})\)"),
    Rule("mozilla/5.0", rf" firefox/(?P<firefox>{DOTTED})| chrome/(?P<chrome>{DOTTED})(?!.{{0,60}}(?:edg|electron)/)"),
]
# These say less than they seem to: nvidia-smi gives the newest CUDA that the driver could run, for one.
_HINTS = [
    Rule("nvidia-smi", rf"cuda version: (?P<cuda>{DOTTED})"),
    Rule("successfully opened", r"libcudart\.so\.(?P<cuda>\d+\.\d)|libcudnn\.so\.(?P<cudnn>\d+)"),
    Rule("successfully opened cuda", r"libcublas\.so\.(?P<cuda>\d+\.\d)"),
    Rule("libcudnn.so.", r"^/\S{1,200}/libcudnn\.so\.(?P<cudnn>\d+\.\d+\.\d+)$"),
    Rule("microsoft.netcore.app ", rf"microsoft\.netcore\.app (?P<dotnet>{DOTTED}) \["),
    Rule(
        ["netcoreapp", *(f"net{digit}" for digit in range(1, 10))],
        r"(?<![\w.-])net(?:coreapp)?(?P<dotnet>(?:[2-9]|1\d)\.[012])\b(?!\.\w)",
    ),  # a target framework
    Rule(
        ["32 x64", "/x64", "/x86", "/amd64", "/arm64", "/aarch64"],
        r"(?<![^ (])(?<!platform )(?<!platform \()(?P<os>linux|darwin|windows|win32|macos)"
        r"[/ ](?P<architecture>x64|x86_64|amd64|arm64|aarch64)\b",
    ),
    Rule(["-linux-", "-apple-", "-pc-windows"], rf"(?<!\S){_TRIPLE}(?:-gnu|-musl|-msvc)?$"),
    Rule("+rocm", r"\d\+rocm(?P<rocm>\d\.\d\d?)"),
    Rule("-latest", r"\b(?P<os>ubuntu|windows|macos)-latest\b"),
    Rule("node:", r"(?<![\w/])node:(?P<node>\d\d)(?:-[a-z]|$)"),  # container images
    Rule(["temurin:", "openjdk:"], r"(?:temurin|openjdk):(?P<java>\d\d?)\b"),
    Rule(
        ["-alpine", "-bookworm", "-bullseye", "-trixie"], r":[\d.]++(?:-[a-z]{3,4})?-(?P<os>alpine[\d.]*|[bt][a-z]+)\b"
    ),
]
_TRUSTED = Rules([*((Trust.TOOL, rule) for rule in _RULES), *((Trust.PATH, rule) for rule in _HINTS)])
# Where a value has to be put together: its name, its template and its trust.
_COMPOSED = Rules(
    [
        (("os", r"macOS \1", Trust.TOOL), Rule("productversion:", r"^productversion:\s*+([12]\d\.[\d.]{1,6})$")),
        (("os", r"Linux \1", Trust.PATH), Rule(" comm: ", r"(?:not tainted|tainted: [a-z ]+) (\d\.\d+\.\d+)")),
        (("os", r"Android \1", Trust.TOOL), Rule("build fingerprint", r"fingerprint: '[^:]{1,80}:([\d.]{1,6})/")),
        (("os", "Android", Trust.PATH), Rule(["e/flutter (", "e/androidruntime", "e androidruntime:"], "^")),
        (("os", "Windows", Trust.PATH), Rule("faulting module name", "^")),
        (("os", r"Ubuntu\2 (Linux \1)", Trust.PATH), Rule("-ubuntu smp", _UBUNTU_KERNEL)),
        (("cuda", r"\1.\2", Trust.HINT), Rule("cu1", r"(?:\d\+|, )cu(1\d)(\d)\b")),  # a build of torch
        (("cudnn", r"\1.\2.\3", Trust.TOOL), Rule("loaded cudnn version", _CUDNN_NUMBER)),
    ]
)
_OS_RELEASE = re.compile(r'^name="([^"\n]{1,60})"\n(?:\w+=.*\n){0,6}?version(?:_id)?="?(\d[\d.]*)', re.M)
_DOTNET_SDK = re.compile(rf"\.net (?:core )?sdk[^\n:]{{0,40}}:\s{{1,20}}version: +({DOTTED})")
_CUDNN_HEADER = re.compile(r"cudnn_major (\d+)\s+#define cudnn_minor (\d+)\s+#define cudnn_patchlevel (\d+)")


def tool_clues(text: str) -> Iterator[Clue]:
    if 'name="' in text and (described := _OS_RELEASE.search(text)):
        yield from _clues("os", " ".join(described.groups()), Trust.TOOL)
    if sdk := _DOTNET_SDK.search(text):
        yield Clue("dotnet", sdk[1], Trust.TOOL)
    if header := _CUDNN_HEADER.search(text):
        yield Clue("cudnn", ".".join(header.groups()), Trust.TOOL)
    for (name, template, trust), match in _COMPOSED.matches(text):
        yield Clue(name, match.expand(template).replace("~", " "), trust)
    for trust, match in _TRUSTED.matches(text):
        for name, value in match.groupdict().items():
            if value:
                yield from _clues(name, value, trust)


def _clues(name: str, value: str, trust: Trust) -> Iterator[Clue]:
    if name in _READERS:
        if read := _READERS[name](value):
            yield Clue(name, read, trust)
    else:
        yield from package_clues(name.replace("_", "-"), value, trust)
