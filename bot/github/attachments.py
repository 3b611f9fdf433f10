"""Logs attached to an issue. The links are a stranger's, so no token is sent and no other host is visited."""

import asyncio
import logging
import re
from collections.abc import Iterable

import aiohttp
from yarl import URL

MAX_FILES = 3
MAX_BYTES = 25 * 2**20  # the most that GitHub accepts
KEPT_BYTES = 2**18  # of each end: versions are printed first and the crash last
MAX_SECONDS = 10
MAX_REDIRECTS = 3
STORAGE_ORIGINS = {URL("https://objects.githubusercontent.com")}  # where github.com redirects to

log = logging.getLogger(__name__)


def attachment_links(texts: Iterable[str], server_url: str) -> list[str]:
    name = r"\w[\w.-]{0,99}"
    link = re.compile(
        rf"{re.escape(server_url)}/(?:user-attachments|{name}/{name})/files/\d{{1,20}}/[\w.%+-]{{1,255}}\.(?:txt|log)\b(?!\.\w)",
        re.IGNORECASE,
    )
    return list(dict.fromkeys(url for text in texts for url in link.findall(text)))[:MAX_FILES]


async def fetch_attachments(links: list[str], server_url: str) -> tuple[str, ...]:
    """The texts that could be had. One that can't costs only itself."""
    if not links:
        return ()
    allowed = {URL(server_url).origin(), *STORAGE_ORIGINS}
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        return tuple(filter(None, await asyncio.gather(*(_fetch(session, URL(link), allowed) for link in links))))


async def _fetch(session: aiohttp.ClientSession, url: URL, allowed: set[URL]) -> str | None:
    try:
        async with asyncio.timeout(MAX_SECONDS):
            for _ in range(MAX_REDIRECTS + 1):
                if url.origin() not in allowed:
                    raise ValueError(f"{url.host} is not one of GitHub's attachment hosts")
                async with session.get(url, allow_redirects=False, raise_for_status=True) as response:
                    if "Location" not in response.headers:
                        return (await _both_ends(response)).decode("utf-8-sig", errors="replace").replace("\0", "")
                    url = url.join(URL(response.headers["Location"], encoded=True))  # the address is signed
            raise ValueError("too many redirects")
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        log.warning("attachment not read: %s", error if isinstance(error, ValueError) else type(error).__name__)
        return None


async def _both_ends(response: aiohttp.ClientResponse) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES // 2**20} MB")
    if len(content) > 2 * KEPT_BYTES:
        content[KEPT_BYTES:-KEPT_BYTES] = b"\n"
    return bytes(content)
