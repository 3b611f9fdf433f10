"""What is installed on each system, and what Windows is told."""

import runpy

import pytest
from packaging.requirements import Requirement

from tests.needs import ROOT
from tracetriage.domain.errors import UserError
from tracetriage.jobs.service import open_service
from tracetriage.settings import Settings


def asked_for(monkeypatch, libc):
    given = {}
    monkeypatch.setattr("setuptools.setup", given.update)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("platform.libc_ver", lambda: (libc, ""))
    runpy.run_path(str(ROOT / "setup.py"))
    return given["extras_require"]["model"]


@pytest.mark.parametrize("libc", ["musl", ""])  # older Pythons don't name musl
def test_alpine_is_not_asked_for_the_models_runtime(monkeypatch, libc):
    assert asked_for(monkeypatch, libc) == []


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "has_wheel"),
    [
        ("linux", "aarch64", "6.1.0-22.el9-arm64", "3.14", True),
        ("darwin", "x86_64", "22.6.0", "3.13", True),
        ("darwin", "arm64", "22.6.0", "3.11", True),
        ("darwin", "arm64", "25.1.0", "3.14", True),
        ("darwin", "arm64", "22.6.0", "3.14", False),
        ("darwin", "x86_64", "24.2.0", "3.14", False),
    ],
)
def test_the_runtime_is_asked_for_and_pinned_where_it_has_a_wheel(
    monkeypatch, system, machine, release, python, has_wheel
):
    place = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    place |= {"python_version": python, "python_full_version": f"{python}.0"}
    for lines in (asked_for(monkeypatch, "glibc"), (ROOT / "requirements.txt").read_text().splitlines()):
        runtimes = [each for each in map(Requirement, lines) if each.name == "onnxruntime"]
        assert sum(each.marker.evaluate(place) for each in runtimes) == has_wheel


async def test_on_windows_the_service_names_the_way_round(monkeypatch, tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=None)
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(UserError, match="WSL"):
        async with open_service(settings):
            pass
