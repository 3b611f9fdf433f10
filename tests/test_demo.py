import asyncio
import re
import signal
import sys
from contextlib import asynccontextmanager

import httpx
import pytest

from tests.needs import ROOT
from tests.reviewing import BASE, Visitor

pytestmark = pytest.mark.slow


@asynccontextmanager
async def demo(*flags):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "tests.demo", *flags, cwd=ROOT, stdout=asyncio.subprocess.PIPE
    )
    try:
        async with asyncio.timeout(300):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def test_the_demo_prints_comments_and_says_how_to_open_the_pages():
    async with demo() as process:
        output = (await process.communicate())[0].decode()
    assert process.returncode == 0
    for words in ["Known problem", "Likely duplicate", "@storage-owner", "stays silent", "comments /triage"]:
        assert words in output
    assert "may have been asked before" in output
    assert "Fixed in 2.13.0" in output and "Possible regression" in output
    assert re.search(r"(?s)Please add.*Labels: [^\n]*needs info.*Answered.*Labels: (?![^\n]*needs info)", output)
    assert "learned label area: login" in " ".join(output.split())
    assert output.rstrip().endswith("make demo-pages")


async def test_the_demos_pages_are_filled_and_need_no_account():
    async with demo("--pages") as process:
        await process.stdout.readline()
        url = re.search(r"(http://\S+)/review", (await process.stdout.readline()).decode())[1]
        async with httpx.AsyncClient(base_url=url, follow_redirects=True, trust_env=False, timeout=60) as http:
            await http.post((await http.get("/review/login")).url, data={"login": "maintainer"})
            visitor = Visitor(http)
            assert int(re.search(r"(\d+) to go", (await visitor.get()).text)[1]) >= 10
            assert re.search(
                "Possible regression.*Answered.*Says it differs", (await visitor.get(f"{BASE}/inbox")).text
            )
            found = (await visitor.get(f"{BASE}/inbox?q=nginx+1006")).text.partition("Findings")[2]
            for words in ("Behind a reverse proxy", "Discussion", "acme/helm-chart#1", "Reconnect the", "Saved reply"):
                assert words in found
            assert "acme/helm-chart#3" in (await visitor.get("/review/inbox")).text
            assert "Released in 2.16.0" in (await visitor.get(f"{BASE}/fixed")).text
            assert re.search("May address.*Also named by", (await visitor.get(f"{BASE}/pulls")).text)
            assert "Post this comment" in (await visitor.get(f"{BASE}/held")).text
            assert "Draft a known problem" in (await visitor.get(f"{BASE}/groups")).text
            assert not re.search(
                r"(Confirmed|Rejected|Missed|Useful|Not useful) 0", (await visitor.get(f"{BASE}/scoreboard")).text
            )
        process.send_signal(signal.SIGINT)
        assert await process.wait() == 0
