"""Each case is a text and what must be read from it; None means "nothing"."""

from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracetriage.read import read_report
from tracetriage.read.environment import read_environment
from tracetriage.read.report import Environment, Frame, Trace

PROSE = [
    ("It ran on pandas 1.4 all year, and with 1.5 it fails.", {"pandas": "1.5"}),
    ("CUDA11.4+cuDNN8.2", {"cuda": "11.4", "cudnn": "8.2"}),
    ("My scipy is at 1.9.3.", {"scipy": "1.9.3"}),
    ("Mi Python es 3.9.2 y el sistema es Debian.", {"python": "3.9.2", "os": "Debian"}),
    ("The guide mentions CUDA 12.4.", {"cuda": None}),
    ("- System [Debian 11, Windows 10, etc.]:\n- OS: (Fedora 38, macOS 13, ...)", {"os": None}),
    ('NAME="Fedora Linux"\nID=fedora\nVERSION_ID=40', {"os": "Fedora 40"}),
    ("<table><tr><td>Python</td>\n<td>3.11.2</td></tr></table>", {"python": "3.11.2"}),
    ("Pythonのバージョンは3.12.2です", {"python": "3.12.2"}),
    ("It is node20 in an Alpine container.", {"node": "20", "os": "Alpine Linux"}),
    ("A small board, Raspbian Buster", {"os": "Raspbian 10 (Buster)"}),
    ("OS: buster", {"os": "Debian 10 (Buster)"}),
    ("Lua 5.4, NixOS unstable", {"os": "NixOS"}),
    ("sys.platform: win32", {"os": "Windows"}),
    ("系统：centos\n驱动：470.57", {"os": "CentOS", "driver": "470.57"}),
    ("python/numpy/scipy: 3.9 / 1.22.4 / 1.8.1", {"python": "3.9", "numpy": "1.22.4", "scipy": "1.8.1"}),
    ('"numpy": {\n  "version": "1.26.1"\n}', {"numpy": "1.26.1"}),
    (
        "My setup - Bazel version (if built): - CUDA/cuDNN version: 11.2/8.1 - GPU model and memory: T4, 16 GB",
        {"bazel": None, "cuda": "11.2", "cudnn": "8.1"},
    ),
    ("Everything was fine until I upgraded to numpy 2.0.1.", {"numpy": "2.0.1"}),
    ("It installed OK on Python 3.11, then it crashes.", {"python": "3.11"}),
    ("Without the flag, torch 2.2.0 segfaults. It will crash under Java 17.", {"torch": "2.2.0", "java": "17"}),
    ("I expected it to work with Python 3.11 and pandas 2.1.", {"python": "3.11", "pandas": "2.1"}),
    ("My colleague on macOS has no problem, mine is Windows 11.", {"os": "Windows 11"}),
    ("SQLAlchemy 2.0.25 / inkwell 0.29, rate 0.1 was set", {"inkwell": "0.29", "rate": None}),
    ("With inkwell 1.2 this fails:\nimport inkwell", {"inkwell": "1.2"}),
    ("pip install inkwell==0.3.1 and then run it", {"inkwell": "0.3.1"}),
    ("Apple M2 Pro, Sonoma 14.2.1", {"os": "macOS 14.2.1", "architecture": "arm64"}),
    (
        "I'm on Ubuntu20.04 with python3.9 and cuda11.3, cudnn 8",
        {"os": "Ubuntu 20.04", "python": "3.9", "cuda": "11.3", "cudnn": "8"},
    ),
    (
        "Node v18.17.1, Next.js 14.0.3, pnpm 8 on a MacBook Pro M2 (macOS Sonoma)",
        {"node": "18.17.1", "next": "14.0.3", "pnpm": "8", "os": "macOS 14 (Sonoma)", "architecture": "arm64"},
    ),
    (
        "Spring Boot 3.2.1 on JDK 21 (Temurin), Kotlin 1.9.22",
        {"spring-boot": "3.2.1", "java": "21", "kotlin": "1.9.22"},
    ),
    ("Built with go1.22.4 on Alpine 3.19", {"go": "1.22.4", "os": "Alpine Linux 3.19"}),
    ("Rust 1.78 and tokio 1.37.0 on Arch", {"rustc": "1.78", "tokio": "1.37.0", "os": "Arch Linux"}),
    ("The service targets .NET 8 and runs on Windows Server 2022.", {"dotnet": "8", "os": "Windows Server 2022"}),
    ("Rails 7.1.3 / Ruby 3.3.0 / PostgreSQL 16", {"rails": "7.1.3", "ruby": "3.3.0", "postgresql": "16"}),
    (
        "iPhone 15, iOS 17.4.1, Xcode 15.3, React Native 0.73.6",
        {"os": "iOS 17.4.1", "xcode": "15.3", "react-native": "0.73.6", "react": None},
    ),
    ("We are using quillpress 0.4.2 with inkwell v2.0.1.", {"quillpress": "0.4.2", "inkwell": "2.0.1"}),
    (
        "quillpress 0.4.2, Python 3.12.1, Fedora Linux 40",
        {"quillpress": "0.4.2", "python": "3.12.1", "os": "Fedora 40"},
    ),
    ("I have version 2.3 of Django.", {"django": "2.3"}),
    ("My Python version is 3.7 and the driver is 535.104.05", {"python": "3.7", "driver": "535.104.05"}),
    ("Training on 8xH100 nodes", {"gpu": "NVIDIA H100"}),
    ("It runs out of memory on a 3090.", {"gpu": "NVIDIA GeForce RTX 3090"}),
    ("gtx1080ti, win10", {"gpu": "NVIDIA GeForce GTX 1080 Ti", "os": "Windows 10"}),
    ("Colab with a T4", {"gpu": "NVIDIA Tesla T4"}),
    ("Radeon RX 7900 XTX with ROCm 6.0", {"gpu": "AMD Radeon RX 7900 XTX", "rocm": "6.0", "cuda": None}),
    (
        "系统是Ubuntu 20.04，python版本3.8，显卡是3090",
        {"os": "Ubuntu 20.04", "python": "3.8", "gpu": "NVIDIA GeForce RTX 3090"},
    ),
    ("Passiert unter Windows 11 mit Java 17.", {"os": "Windows 11", "java": "17"}),
    ("tensorflow-gpu==1.15.0", {"tensorflow": "1.15.0", "tensorflow-gpu": "1.15.0"}),
    ("It works on Windows 10 but crashes on Debian 12.", {"os": "Debian 12"}),
    ("Python 3.10 is fine, Python 3.12 fails.", {"python": "3.12"}),
    ("The import does not work on Python 3.13.", {"python": "3.13"}),
    ("I'm working on Ubuntu 22.04.", {"os": "Ubuntu 22.04"}),
    ("No error is shown, it just exits. Python 3.11, macOS 13.", {"python": "3.11", "os": "macOS 13"}),
    (
        "There is no error message with Python 3.11 on Windows 11, it just exits.",
        {"python": "3.11", "os": "Windows 11"},
    ),
    ("The README says Python 3.8, I have Python 3.11.", {"python": "3.11"}),
    ("Running the python:3.12-slim image", {"python": "3.12"}),
    ("Please help, Python 3.9 and torch 2.1 here", {"python": "3.9", "torch": "2.1"}),
    ("Chrome 124 on Android 14 (Pixel 8)", {"chrome": "124", "os": "Android 14"}),
    (
        "WSL2 (Ubuntu 22.04), Lua 5.4.6, LuaJIT 2.1.0-beta3",
        {"os": "Ubuntu 22.04", "lua": "5.4.6", "luajit": "2.1.0-beta3"},
    ),
]

FORMS = [
    ("- OS (e.g.,\nLinux Ubuntu 16.04): Debian 11", {"os": "Debian 11"}),
    ("Extension|Author|Version\n---|---|---\nflutter|acm|3.66.0", {"flutter": None}),
    ("- OS: Windows / macOS / Linux", {"os": None}),
    ("Flask: 2.3.2\nInkwell: 2.3\n\nResult\naccuracy: 0.9", {"inkwell": "2.3", "accuracy": None}),
    ("Platform: Windows-10-10.0.22631-SP0", {"os": "Windows 11 (10.0.22631)"}),
    (
        "### Node.js version\n\nv20.11.0\n\n### Operating System\n\nmacOS 14.3\n\n### Browser\n\n_No response_",
        {"node": "20.11.0", "os": "macOS 14.3"},
    ),
    (
        "### What version of Bun is running?\n\n1.1.8\n\n### What platform is your computer?\n\nLinux 6.5.0 x86_64",
        {"bun": "1.1.8", "os": "Linux 6.5.0", "architecture": "x86_64"},
    ),
    (
        "**Desktop:**\n - OS: [e.g. iOS]\n - Browser [e.g. chrome, safari]\n - Version [e.g. 22]",
        {"os": None, "chrome": None},
    ),
    ("**Desktop:**\n - OS: [Windows 11]\n - Browser: Firefox 125", {"os": "Windows 11", "firefox": "125"}),
    ("- OS (e.g. Ubuntu 20.04): Fedora 39\n- Python version (e.g. 3.8): 3.12", {"os": "Fedora 39", "python": "3.12"}),
    ("- OS: e.g. Ubuntu 20.04\n- Python: e.g. Python 3.8.1", {"os": None, "python": None}),
    ("- OS, e.g. Ubuntu 20.04: NixOS 24.05", {"os": "NixOS 24.05"}),
    ("- [ ] Windows 10\n- [x] macOS\n- [ ] Linux", {"os": "macOS"}),
    ("Python version:\nCUDA version:\n11.8\nGPU:", {"python": None, "cuda": "11.8", "gpu": None}),
    ("**Quillpress version**\n0.9\n\n**Ruby version**\n```\n3.2.2\n```", {"quillpress": "0.9", "ruby": "3.2.2"}),
    (
        "| OS | Python | Quillpress version |\n|---|---|---|\n| Windows 11 | 3.11.4 | 1.2 |",
        {"os": "Windows 11", "python": "3.11.4", "quillpress": "1.2"},
    ),
    (
        "| Software | Version(s) |\n| --- | --- |\n| inkwell | 4.2 |\n| Node | 18 |\n| Operating System | Debian bookworm |",
        {"inkwell": "4.2", "node": "18", "os": "Debian 12 (Bookworm)"},
    ),
    ("CUDA/cuDNN version: cuDNN 7.6.5, CUDA 10.1", {"cuda": "10.1", "cudnn": "7.6.5"}),
    ("CUDA/cuDNN version: 9.0", {"cuda": "9.0", "cudnn": None}),
    ("CUDA/cuDNN version: 7.6.2", {"cuda": None, "cudnn": "7.6.2"}),
    ("CUDA version: none\ntorch version: 2.2.0+cu121", {"cuda": None, "torch": "2.2.0+cu121"}),
    ("TensorFlow version: v1.12.1-38388-gea6516dcad 2.4.0", {"tensorflow": "2.4.0"}),
    ("Python version: tensorflow 1.5", {"python": None}),
    ("GPU model and memory: Apple M1 Max, 32 GB", {"gpu": "Apple M1 Max"}),
    ("OS version: Windows_NT x64 10.0.22631", {"os": "Windows 11 (10.0.22631)", "architecture": "x86_64"}),
    ("OS: macOS\nOS version: 13.6", {"os": "macOS 13.6"}),
    ("Android version: 12\nDevice: Pixel 6", {"os": "Android 12"}),
    ("- OpenCV => 4.8.0\n- Operating System / Platform => Windows 64 Bit", {"opencv": "4.8.0", "os": "Windows"}),
    (
        "python           : 3.11.5.final.0\nOS               : Linux\npandas           : 2.1.1\nnumexpr          : None\ntzdata           : 2023.3.1",
        {"python": "3.11.5", "os": "Linux", "pandas": "2.1.1", "numexpr": None, "tzdata": "2023.3.1"},
    ),
]

TOOLS = [
    ("FROM node:20-alpine", {"node": "20", "os": "Alpine Linux"}),
    ("FROM nvidia/cuda:12.1.1-cudnn8-runtime-ubuntu22.04", {"cuda": "12.1.1", "os": "Ubuntu 22.04"}),
    ("<TargetFramework>net8.0</TargetFramework>", {"dotnet": "8.0"}),
    (" :: Spring Boot ::     (v3.1.5)", {"spring-boot": "3.1.5"}),
    ("$ node -v\nv21.6.2\n$ npm --version\n10.2.4", {"node": "21.6.2", "npm": "10.2.4"}),
    (">>> torch.__version__\n'2.0.1'", {"torch": "2.0.1"}),
    (
        "Darwin box.local 23.4.0 Darwin Kernel Version 23.4.0: Fri Mar 15 00:12:49 PDT 2024; root:xnu-10063/RELEASE_ARM64_T6020 arm64",
        {"os": "macOS (Darwin 23.4.0)", "architecture": "arm64"},
    ),
    (
        "Linux box 5.15.0-91-generic #101~20.04.1-Ubuntu SMP Thu Nov 16 14:22:28 UTC 2023 x86_64 GNU/Linux",
        {"os": "Ubuntu 20.04 (Linux 5.15.0)"},
    ),
    ("ProductName:\tmacOS\nProductVersion:\t14.2.1\nBuildVersion:\t23C71", {"os": "macOS 14.2.1"}),
    ('PRETTY_NAME="Rocky Linux 9.3 (Blue Onyx)"\nVERSION_ID="9.3"', {"os": "Rocky Linux 9.3"}),
    ("Distributor ID:\tUbuntu\nDescription:\tUbuntu 24.04.1 LTS\nRelease:\t24.04", {"os": "Ubuntu 24.04.1"}),
    ("Microsoft Windows [Version 10.0.19044.2604]", {"os": "Windows 10 (10.0.19044)"}),
    ('java version "1.8.0_292"\nJava(TM) SE Runtime Environment (build 1.8.0_292-b10)', {"java": "1.8.0_292"}),
    (
        'Apache Maven 3.9.6\nJava version: 17.0.9, vendor: Eclipse Adoptium\nOS name: "mac os x", version: "14.1", arch: "aarch64"',
        {"maven": "3.9.6", "java": "17.0.9", "os": "macOS 14.1", "architecture": "arm64"},
    ),
    (
        "Gradle 8.5\nKotlin:       1.9.20\nJVM:          21.0.1 (Oracle Corporation 21.0.1+12)\nOS:           Linux 6.6.7 amd64",
        {"gradle": "8.5", "kotlin": "1.9.20", "java": "21.0.1", "os": "Linux 6.6.7"},
    ),
    (
        ".NET SDK:\n Version:           8.0.204\n\nRuntime Environment:\n OS Name:     ubuntu\n OS Version:  22.04\n RID:         linux-x64",
        {"dotnet": "8.0.204", "os": "Ubuntu 22.04", "architecture": "x86_64"},
    ),
    (
        "set GOARCH=arm64\nset GOOS=windows\nset GOVERSION=go1.21.5",
        {"go": "1.21.5", "os": "Windows", "architecture": "arm64"},
    ),
    (
        "[✓] Flutter (Channel stable, 3.19.5, on macOS 14.4 23E214 darwin-arm64, locale en-GB)\n    • Dart version 3.3.3\n[✓] Android toolchain - develop for Android devices (Android SDK version 34.0.0)",
        {"flutter": "3.19.5", "dart": "3.3.3", "os": "macOS 14.4"},
    ),
    (
        "System:\n    OS: Linux 5.15 Ubuntu 22.04.3 LTS 22.04.3 LTS (Jammy Jellyfish)\n  Browsers:\n    Chrome: 120.0.6099.109\n  npmPackages:\n    @acme/ui: ^1.0.0 => 1.4.2",
        {"os": "Ubuntu 22.04.3", "chrome": "120.0.6099.109", "@acme/ui": "1.4.2"},
    ),
    (
        "| NVIDIA-SMI 550.54.14   Driver Version: 550.54.14   CUDA Version: 12.4 |\n|   0  NVIDIA L4    Off |   00000000:00:03.0 Off |\nCuda compilation tools, release 11.8, V11.8.89",
        {"cuda": "11.8.89", "driver": "550.54.14", "gpu": "NVIDIA L4"},
    ),
    ("I use CUDA 11.7.\n| NVIDIA-SMI 535.54.03   Driver Version: 535.54.03   CUDA Version: 12.2 |", {"cuda": "11.7"}),
    (
        "CUDA used to build PyTorch: None\nIs CUDA available: False\nCUDA runtime version: No CUDA\nGPU models and configuration: No CUDA\nOS: macOS 13.5 (arm64)",
        {"cuda": None, "gpu": None, "os": "macOS 13.5"},
    ),
    ("Loaded cuDNN version 8902", {"cudnn": "8.9.2"}),
    ("#define CUDNN_MAJOR 7\n#define CUDNN_MINOR 6\n#define CUDNN_PATCHLEVEL 5", {"cudnn": "7.6.5"}),
    (
        "Python 3.9.7 (default, Sep 16 2021, 13:09:58)\n[GCC 7.5.0] :: Anaconda, Inc. on linux",
        {"python": "3.9.7", "gcc": None, "os": "Linux"},
    ),
    ("gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0", {"gcc": "11.4.0", "os": None}),
    ("Mozilla/5.0 (X11; Linux x86_64; rv:126.0) Gecko/20100101 Firefox/126.0", {"firefox": "126.0", "os": "Linux"}),
    ("Julia Version 1.10.2\nPlatform Info:\n  OS: Linux (x86_64-linux-gnu)", {"julia": "1.10.2", "os": "Linux"}),
]

LISTS = [
    ("Successfully installed attrs-23.2.0 typing-extensions-4.9.0", {"attrs": "23.2.0", "typing-extensions": "4.9.0"}),
    ("Name: inkwell\nVersion: 0.3\nSummary: Ink", {"inkwell": "0.3"}),
    ("dependencies:\n  - python=3.10.4=h12debd9_0\n  - pytorch=1.12.1", {"python": "3.10.4", "torch": "1.12.1"}),
    ("app@1.0.0\n├── @acme/ui@2.1.0\n└─┬ left-pad@1.3.0", {"@acme/ui": "2.1.0", "left-pad": "1.3.0"}),
    ('"dependencies": {\n  "inkwell": "^4.17.1",\n  "version": "1.0.0"\n}', {"inkwell": "4.17.1", "version": None}),
    ("GEM\n  specs:\n    inkwell (2.2.8)\n      racc (~> 1.4)", {"inkwell": "2.2.8", "racc": None}),
    (
        '[dependencies]\ninkwell = { version = "0.4", features = ["a"] }\nserde_json = "1.0.114"\nrand = "0.8"',
        {"inkwell": "0.4", "serde_json": "1.0.114", "rand": "0.8"},
    ),
    ("go 1.22\nrequire (\n\texample.com/acme/inkwell/v2 v2.3.1\n)", {"go": "1.22", "inkwell": "2.3.1"}),
    ("implementation 'com.example.acme:inkwell-core:4.12.0'", {"inkwell-core": "4.12.0"}),
    ("<artifactId>inkwell-core</artifactId>\n  <version>2.15.2</version>", {"inkwell-core": "2.15.2"}),
    ('<PackageReference Include="Acme.Inkwell" Version="13.0.3" />', {"acme.inkwell": "13.0.3"}),
    (
        "/home/u/.cargo/registry/src/index-6f17d22bba15001f/inkwell-core-0.14.28/src/lib.rs:10",
        {"inkwell-core": "0.14.28"},
    ),
    ("/go/pkg/mod/example.com/acme/inkwell/v5@v5.5.1/conn.go:12", {"inkwell": "5.5.1"}),
    (
        "/home/u/.rbenv/versions/3.2.2/lib/ruby/gems/3.2.0/gems/inkwell-7.0.4/lib/a.rb:3",
        {"ruby": "3.2.2", "inkwell": "7.0.4"},
    ),
    (
        "/home/u/.nvm/versions/node/v16.20.0/lib/node_modules/.pnpm/@acme+ui@3.1.0/index.js",
        {"node": "16.20.0", "@acme/ui": "3.1.0"},
    ),
    ("\tat a.B.c(B.java:1) ~[inkwell-web-6.1.2.jar:6.1.2]", {"inkwell-web": "6.1.2"}),
    (r"C:\Python311\Lib\os.py", {"python": "3.11"}),
]

SILENT = [
    "| OS | GPU |\n|---|---|\n| | |",
    "Please add support for Python 3.13.",
    "Python 3.12 wheels would be welcome",
    "This package requires numpy 1.20 or later, and Node 18+.",
    "Upgrade jetty to 9.4.43",
    "Bump inkwell from 1.9.2 to 1.11.4",
    "Could not load dynamic library 'libcudart.so.11.0'",
    "Expected all tensors on cuda:0, but node 3 had them on cuda:1",
    "It makes requests 2.5 times slower, so go 1 step back.",
    "epoch 1.0\nloss    0.25\naccuracy    0.91\nrecall    0.88",
    "<tf.Tensor: shape=(), dtype=float32, numpy=1.5>",
    "Connect to 192.168.1.10 as in section 3.2.1.\nhost: 10.0.0.1\nSeen: 12.03.2024",
    "Close all windows, then print the T4 form on port 3080.",
    "Get the version with: 1. TF 1.0: `python -c 'x'` 2. TF 2.0: `python -c 'y'`",
    "See https://example.com/python3.8/ubuntu-20.04",
    "I haven't tried it on Windows 11.",
]


def flat(environment):
    values = asdict(environment)
    return values.pop("packages") | values


@pytest.mark.parametrize(("text", "expected"), PROSE + FORMS + TOOLS + LISTS)
def test_reads(text, expected):
    found = flat(read_environment("", text, ()))
    assert {name: found.get(name) for name in expected} == expected


@pytest.mark.parametrize("text", SILENT)
def test_what_is_not_the_reporters_environment_is_left_out(text):
    assert read_environment("", text, ()) == Environment()


@pytest.mark.parametrize(("text", "expected"), FORMS)
def test_line_ends_and_letter_case_change_nothing(text, expected):
    assert read_report("", text.upper().replace("\n", "\r\n")).environment == read_report("", text).environment


def test_the_body_outranks_the_title():
    assert read_environment("Crash on Python 3.11", "", ()).python == "3.11"
    assert read_environment("Python 3.11 build", "Python version: 3.12", ()).python == "3.12"


def test_a_path_only_makes_a_stated_version_more_exact():
    path = " /opt/lib/python3.9/site-packages/a.py"
    assert read_environment("", "Using Python 3." + path, ()).python == "3.9"
    assert read_environment("", "Using Python 3.10." + path, ()).python == "3.10"


@pytest.mark.parametrize(
    ("language", "file", "system"),
    [("python", r"D:\app\main.py", "Windows"), ("ruby", "/Users/u/a.rb", "macOS"), ("dotnet", r"D:\a\1\s\A.cs", None)],
)
def test_only_an_interpreters_paths_show_the_system(language, file, system):
    assert read_environment("", "", [Trace(language, None, (Frame("main", file),))]).os == system


TOKENS = [word for text, _ in PROSE + FORMS + TOOLS + LISTS for word in text.split(" ")]


@given(st.lists(st.sampled_from([*TOKENS, "\n", "٣.٨", "İ", "ſ"]), max_size=60), st.sampled_from(["", " ", "\n"]))
def test_any_text_gives_short_one_line_values(tokens, glue):
    environment = read_environment("", glue.join(tokens), ())
    values = [value for value in flat(environment).values() if isinstance(value, str)]
    assert all(0 < len(text) < 130 and text.isprintable() for text in [*values, *environment.packages])
