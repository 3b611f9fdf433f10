"""Logs attached to an issue. The links are a stranger's, so no token is sent and no other host is visited."""

import asyncio
import logging
import re
import zlib
from collections.abc import Iterable

import httpx
from yarl import URL

from ..text.decoding import decode
from .client import certificates

MAX_FILES = 3
MAX_BYTES = 25 * 2**20  # the most that GitHub accepts
KEPT = 2**18  # characters at each end: versions are printed first and the crash last
MAX_SECONDS = 10
MAX_REDIRECTS = 3
STORAGE_ORIGINS = {URL("https://objects.githubusercontent.com")}  # where github.com redirects to
_READABLE = re.compile(r"\.(?:txt|log|md|json|(?<!\.tar\.)gz)$", re.IGNORECASE)

log = logging.getLogger(__name__)


def attachment_links(texts: Iterable[str], server_url: str) -> list[str]:
    """Those that are read."""
    return [link for link in file_links(texts, server_url) if _READABLE.search(link)][:MAX_FILES]


def file_links(texts: Iterable[str], server_url: str) -> list[str]:
    name = r"\w[\w.-]{0,99}"
    link = re.compile(
        rf"{re.escape(server_url)}/(?:user-attachments|{name}/{name})/files/\d{{1,20}}/[\w.%+-]{{1,255}}\.\w{{1,20}}",
        re.IGNORECASE,
    )
    return list(dict.fromkeys(url for text in texts for url in link.findall(text)))


async def fetch_attachment(link: str, server_url: str) -> str | None:
    """Its text, or None if that can't be had."""
    url, allowed = URL(link), {URL(server_url).origin(), *STORAGE_ORIGINS}
    client = httpx.AsyncClient(verify=certificates(), timeout=MAX_SECONDS)
    try:
        async with client, asyncio.timeout(MAX_SECONDS):
            for _ in range(MAX_REDIRECTS + 1):
                if url.origin() not in allowed:
                    raise ValueError(f"{url.host} is not one of GitHub's attachment hosts")
                async with client.stream("GET", str(url)) as response:
                    if not response.has_redirect_location:
                        response.raise_for_status()
                        return await asyncio.to_thread(_text, await _content(response), link.lower().endswith(".gz"))
                    url = url.join(URL(response.headers["Location"], encoded=True))  # the address is signed
            raise ValueError("too many redirects")
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError, zlib.error) as error:
        log.warning("attachment not read: %s", error if isinstance(error, ValueError) else type(error).__name__)
        return None


async def _content(response: httpx.Response) -> bytes:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES // 2**20} MB")
    return bytes(content)


def _text(content: bytes, is_gzipped: bool) -> str:
    if is_gzipped:
        content = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(content, MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES // 2**20} MB")
    text = decode(content).replace("\0", "")
    return f"{text[:KEPT]}\n{text[-KEPT:]}" if len(text) > 2 * KEPT else text
