import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.needs import ROOT
from tests.reports import DEVICE_ASSERT

pytestmark = pytest.mark.slow

SHIPPED = {"bot": "tracetriage", "models": "tracetriage/models", "templates": "tracetriage/templates"}


def test_the_wheel_is_one_package_that_works_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in SHIPPED.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(site)

    def run(*arguments, **options):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, text=True, **options
        )

    assert run("-c", "from tracetriage.domain.resources import MODELS; print(MODELS)").startswith(str(site))
    analysis = json.loads(run("-m", "tracetriage", "analyze", "-", "--json", input=DEVICE_ASSERT[1]))
    assert "device-side assert" in analysis["comment"]
    (tmp_path / "issues.jsonl").write_text(json.dumps({"number": 7, "title": "The cache stays locked"}))
    assert run("-m", "tracetriage", "search", "cache", "--history", "issues.jsonl").startswith("#7 ")
