"""Primary and secondary rate limits."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass

from .model import Json, Token
from .timeline import Clock

MINUTELY = ("search", "semantic_search")


@dataclass
class Window:
    resource: str
    limit: int
    reset: int
    used: int = 0

    def shape(self) -> Json:
        return {
            "limit": self.limit,
            "remaining": max(0, self.limit - self.used),
            "reset": self.reset,
            "used": self.used,
        }


@dataclass
class Block:
    kind: str  # one of faults.LIMITS
    until: float


def _payer(token: Token | None) -> object:
    """Whose quota a request uses: all tokens of an installation share one."""
    if token and token.kind == "actions" and token.repositories:
        return token.repositories[0]
    return token and (token.installation or token.account)


class Limits:
    def __init__(self, clock: Clock, *, enabled: bool) -> None:
        self.enabled = enabled  # when off, as on Enterprise Server, there are no headers either; faults still work
        self.quota = {"installation": 5000, "user": 5000, "personal": 5000, "actions": 1000, "anonymous": 60}
        self.hour = 3600  # shorten it to see a quota come back
        self.writes_per_minute: int | None = None  # 80 on GitHub; off here, as tests turn their pacing up
        self._clock = clock
        self._windows: dict[tuple[object, str], Window] = {}
        self._blocks: dict[object, Block] = {}
        self._writes: dict[object, deque[float]] = defaultdict(deque)

    def window(self, token: Token | None, resource: str) -> Window:
        key, now = (_payer(token), resource), self._clock.now()
        if key not in self._windows or self._windows[key].reset <= now:
            self._windows[key] = Window(resource, 0, now + (60 if resource in MINUTELY else self.hour))
        window = self._windows[key]
        if resource in MINUTELY:
            window.limit = 30 if token and resource == "search" else 10
        else:
            window.limit = self.quota[token.kind if token else "anonymous"]
        return window

    def block(self, token: Token | None, block: Block) -> None:
        self._blocks[_payer(token)] = block

    def charge(self, token: Token | None, window: Window, *, writing: bool) -> Block | None:
        """Count a request, or say what refuses it."""
        now = self._clock.exact()
        if (block := self._blocks.get(_payer(token))) and block.until > now:
            return block
        if self.enabled and window.used >= window.limit:
            return Block("primary-403", window.reset)
        if writing and self.writes_per_minute is not None:
            writes = self._writes[_payer(token)]
            while writes and writes[0] <= now - 60:
                writes.popleft()
            if len(writes) >= self.writes_per_minute:
                return Block("secondary-403", (writes[0] if writes else now) + 60)
            writes.append(now)
        window.used += 1
        return None

    def headers(self, window: Window, block: Block | None = None) -> dict[str, str]:
        shown = window.shape() | {"resource": window.resource}
        primary = block is not None and block.kind.startswith("primary")
        if block and primary:
            shown |= {"remaining": 0, "used": window.limit, "reset": math.ceil(block.until)}
        headers = {f"x-ratelimit-{name}": str(value) for name, value in shown.items() if self.enabled or primary}
        if block and not primary and not block.kind.endswith("bare"):
            headers["retry-after"] = str(math.ceil(block.until - self._clock.exact()))
        return headers
