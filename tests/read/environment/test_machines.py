"""Which machine a report is about, and the ways in which other ecosystems describe theirs."""

import pytest

from tracetriage.read import read_report


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        (
            "",
            "On my Ubuntu 22.04 desktop with an RTX 3090, it all works. On Windows 11 it crashes.",
            {"os": "Windows 11", "gpu": None},
        ),
        (
            "",
            "It crashes on the board. Both files work properly on an x64 laptop with Debian 12.",
            {"os": None, "architecture": None},
        ),
        ("", "I own an RX 6600 and a Radeon VII. The RX 6600 works fine.", {"gpu": "AMD Radeon VII"}),
        ("", "Working machine:\nOS: Ubuntu 22.04\n\nFailing machine:\nOS: Fedora 40", {"os": "Fedora 40"}),
        ("", "Till 1.2 on Debian works well. Till 1.3 hangs.", {"os": "Debian"}),
        ("", "Till v1.3.0\non windows_amd64", {"os": "Windows"}),
        ("", "info: Platform: linux aarch64", {"os": "Linux"}),
        ("", "Host OS: Unraid 7.0.1", {"os": "Unraid 7.0.1"}),
        ("", "2026/05/06 09:15:02 running on Fedora 41", {"os": "Fedora 41"}),
        ("", "Working environment:\nOS: Ubuntu 22.04", {"os": "Ubuntu 22.04"}),
        (
            "Blank screen",
            "Platform: iOS 17.2\n\nSystem:\n  OS: macOS 14.1\n  CPU: arm64",
            {"os": "iOS 17.2", "architecture": None},
        ),
        ("Build fails", "OS: macOS 14.1\nTarget platform: iOS 17.2", {"os": "macOS 14.1"}),
        ("Blank screen", "OS: macOS 14.1\nPlatforms: iOS 17.2, tvOS 17.2, watchOS 10.2", {"os": "macOS 14.1"}),
        ("", "It worked before upgrading to Python 3.13.", {"python": "3.13"}),
        ("", "E/flutter ( 44): Bad state\nFlutter (Channel stable, 3.24.3, on macOS 14.6)", {"os": "Android"}),
        ("[macOS] Le menu disparaît", "", {"os": "macOS"}),
        ("Dragging between windows loses the tab", "", {"os": None}),
        ("Please support FreeBSD", "", {"os": None}),
        ("", "till 1.2, darwin/arm64", {"architecture": "arm64"}),
        (
            "",
            "platform (linux/arm64) does not match the detected host platform (linux/amd64/v3)",
            {"architecture": "x86_64"},
        ),
        ("", "GPU: gfx1100 (Radeon RX 7900 XTX)", {"gpu": "AMD Radeon RX 7900 XTX"}),
        ("", "It hangs on an RX580, in /opt/rocm-6.2.4/bin/rocminfo", {"gpu": "AMD Radeon RX 580", "rocm": "6.2.4"}),
        ("", "numpy 1.26.4 and inkwell 2.０.٣ on Debian 12", {"numpy": "1.26.4", "os": "Debian 12"}),
        ("Crash in Android toolchain check", "Flutter (Channel stable, 3.2.3, on Debian 12)", {"os": "Debian 12"}),
        ("", "- `node -v` prints: 20.5.0\n- We run OTP-26", {"node": "20.5.0", "erlang": "26"}),
        ("", "Android version: Oreo", {"os": "Android"}),
        ("ROCm 6.1 GPU hangs", "", {"rocm": "6.1"}),
        ("", "Faulting module name: till.dll, version: 1.0", {"os": "Windows"}),
        ("", "# Worked environment\nOS: Debian 12\n# Failed environment\nOS: Debian 11", {"os": "Debian 11"}),
        ("", "python -V → 3.12.4", {"python": "3.12.4"}),
        ("", "### Which version of Inkwell has the bug?\n\n4.1.0", {"inkwell": "4.1.0"}),
        (
            "",
            "R version 4.2.2 (2022-10-31)\nRunning under: Debian GNU/Linux 12 (bookworm)",
            {"r": "4.2.2", "os": "Debian 12"},
        ),
        ("", "    (ecto 3.11.1) lib/ecto/repo.ex:9: Ecto.Repo.one/2", {"ecto": "3.11.1"}),
    ],
)
def test_environment(title, text, expected):
    environment = read_report(title, text).environment
    assert {name: getattr(environment, name, environment.packages.get(name)) for name in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        'dependencies = [\n    "numpy>=2.1.0",\n    "inkwell~=3.9.3",\n]',
        'requires-python = "3.12.1"',
        "DEBUG Solving with installed Python version: 3.12.1",
        "export TILL_OVERRIDE_VERSION=11.0.0",
        "I stopped it and ran 0.15.0 again.",
    ],
)
def test_requirements_logs_and_variables_name_no_package(text):
    assert read_report("", text).environment.packages == {}
