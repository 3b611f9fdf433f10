import asyncio
import gzip

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tracetriage.github import attachments
from tracetriage.github.attachments import attachment_links, fetch_attachment

SERVER = "https://github.com"


def test_only_githubs_own_text_attachments_are_picked():
    good = [f"{SERVER}/user-attachments/files/12/run.log", f"{SERVER}/acme/widgets/files/7/out%20put.TXT"]
    good += [f"{SERVER}/user-attachments/files/13/run.log.gz"]
    bad = [
        f"{SERVER}/user-attachments/files/1/sources.tar.gz",
        "https://github.com.example.org/user-attachments/files/1/a.txt",
        "https://example.org/user-attachments/files/1/a.txt",
        f"{SERVER}/user-attachments/files/1/a.log.zip",
        f"{SERVER}/user-attachments/files/1/../../settings.txt",
    ]
    assert attachment_links([f"[log]({url})." for url in bad + good + good], SERVER) == good


@pytest.mark.parametrize("name", ["notes.md", "crash.json"])
def test_other_kinds_of_text_are_picked(name):
    link = f"{SERVER}/user-attachments/files/12/{name}"
    assert attachment_links([f"[{name}]({link})"], SERVER) == [link]


async def serve(handler):
    app = web.Application()
    app.router.add_get("/{path:.*}", handler)
    return TestServer(app, host="127.0.0.1")


async def test_a_redirect_to_another_origin_is_not_followed():
    visits = []

    async def record(request):
        visits.append(request.path)
        return web.Response(text="not for the bot")

    async def redirect(request):
        raise web.HTTPFound(other.make_url("/inside"))

    async with await serve(record) as other, await serve(redirect) as server:
        assert await fetch_attachment(str(server.make_url("/a.txt")), str(server.make_url(""))) is None
    assert visits == []


@pytest.mark.parametrize(("size", "read"), [(2 * 2**20, True), (26 * 2**20, False)])
async def test_a_long_log_keeps_its_ends_and_one_over_the_limit_is_left(size, read):
    async def log(request):
        assert "Authorization" not in request.headers
        return web.Response(body=b"\xef\xbb\xbffirst" + b"." * size + b"last")

    async with await serve(log) as server:
        text = await fetch_attachment(str(server.make_url("/a.txt")), str(server.make_url("")))
    assert (text and (text[:5], text[-4:], len(text) < 2**20)) == (("first", "last", True) if read else None)


@pytest.mark.parametrize(
    ("packed", "text"),
    [(gzip.compress(b"KeyError: 3"), "KeyError: 3"), (gzip.compress(b"." * 26 * 2**20, 1), None), (b"not gzip", None)],
    ids=["small", "over the limit when unpacked", "damaged"],
)
async def test_a_gzipped_log_is_unpacked_within_the_limit(packed, text):
    async def log(request):
        return web.Response(body=packed)

    async with await serve(log) as server:
        assert await fetch_attachment(str(server.make_url("/a.log.gz")), str(server.make_url(""))) == text


async def test_a_stalled_download_is_given_up(monkeypatch):
    async def stall(request):
        await asyncio.sleep(1)
        return web.Response(text="too late")

    monkeypatch.setattr(attachments, "MAX_SECONDS", 0.05)
    async with await serve(stall) as server:
        assert await fetch_attachment(str(server.make_url("/a.txt")), str(server.make_url(""))) is None


async def test_they_go_through_the_operators_proxy_and_take_no_password_along(monkeypatch, tmp_path):
    async def direct(request):
        return web.Response(text="direct")

    async def relay(request):
        return web.Response(text=f"relayed with {request.headers.get('Authorization')}")

    (tmp_path / "netrc").write_text("default login operator password plum")
    async with await serve(direct) as server, await serve(relay) as proxy:
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        monkeypatch.setenv("http_proxy", str(proxy.make_url("")))
        for spared, wanted in (("", "relayed with None"), ("127.0.0.1", "direct")):
            monkeypatch.setenv("no_proxy", spared)
            assert await fetch_attachment(str(server.make_url("/a.txt")), str(server.make_url(""))) == wanted
