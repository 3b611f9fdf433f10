import ast
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from mcp import Client, StdioServerParameters
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.needs import ROOT
from tests.reports import DEVICE_ASSERT

pytestmark = pytest.mark.slow

SHIPPED = {"bot": "tracetriage", "models": "tracetriage/models", "templates": "tracetriage/templates"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, which must hold the one package and nothing else, installed into a folder of its own."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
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
    (built,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(built) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    install = ["pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, built]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    return site


def test_the_wheel_asks_for_every_library_that_it_imports(site):
    installed = metadata.Distribution.at(next(site.glob("tracetriage-*.dist-info")))
    wanted = (Requirement(line) for line in installed.requires if 'extra == "dev"' not in line)
    required, providers = {canonicalize_name(each.name) for each in wanted}, metadata.packages_distributions()
    imported = set()
    for node in (node for path in site.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            imported |= {each.name.partition(".")[0] for each in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module.partition(".")[0])
    libraries = imported - sys.stdlib_module_names - {"tracetriage", "pydantic_core"}  # pydantic pins its own core
    assert "numpy" in libraries
    assert {name for name in libraries if required.isdisjoint(map(canonicalize_name, providers[name]))} == set()


async def test_the_installed_command_works_outside_the_checkout(site, tmp_path):
    (tmp_path / "issues.jsonl").write_text(json.dumps({"number": 7, "title": "The cache stays locked"}))
    command, environment = str(site / "bin" / "tracetriage"), os.environ | {"PYTHONPATH": str(site)}

    def run(program, *arguments, text=""):
        return subprocess.run(
            [sys.executable, "-c", program, *arguments],
            cwd=tmp_path,
            env=environment,
            input=text,
            text=True,
            capture_output=True,
        )

    assert run("from tracetriage.domain.resources import MODELS; print(MODELS)").stdout.startswith(str(site))
    without_extra = f"import runpy, sys; sys.modules['mcp'] = None; runpy.run_path({command!r}, run_name='__main__')"
    analysis = json.loads(run(without_extra, "analyze", "-", "--json", text=DEVICE_ASSERT[1]).stdout)
    assert "device-side assert" in analysis["comment"]
    assert run(without_extra, "search", "cache", "--history", "issues.jsonl").stdout.startswith("#7 ")
    assert "install tracetriage[mcp]" in run(without_extra, "mcp", "--history", "issues.jsonl").stderr

    arguments = ["mcp", "--history", "issues.jsonl"]
    async with Client(StdioServerParameters(command=command, args=arguments, cwd=tmp_path, env=environment)) as client:
        calls = {"search": {"text": "cache"}, "read_thread": {"number": 7}, "analyze": {"text": "cache"}, "inbox": {}}
        for tool, asked in calls.items():
            assert "The cache stays locked" in (await client.call_tool(tool, asked)).content[0].text
