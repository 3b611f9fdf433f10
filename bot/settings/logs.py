"""Logs as JSON lines, each with the delivery and job that it belongs to, and without secrets."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from procrastinate.exceptions import ConnectorException
from sqlalchemy.exc import OperationalError

from ..domain.job import Job
from ..text.masking import masked
from ..text.redaction import common_words

current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)

_CHATTY = (
    *("aiohttp.access", "aiosqlite", "alembic", "filelock", "markdown_it", "procrastinate"),
    *("httpcore", "httpcore2", "httpx", "httpx2", "openai"),
)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        job = current_job.get()
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": masked(self._text(record)),
            "delivery": getattr(record, "delivery", None) or (job and job.delivery),
            "job": job and job.kind,
            "repository": getattr(job, "full_name", None),
            "issue": getattr(job, "number", None),
        }
        return json.dumps({name: value for name, value in line.items() if value})

    def _text(self, record: logging.LogRecord) -> str:
        """A failing database is no bug, and needs only its cause."""
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, OperationalError | ConnectorException):
            return f"{_first_line(record.getMessage())}: {_first_line(str(error.__cause__ or error))}"
        text = super().format(record)
        for line in sorted(_quoting_lines(error), key=len, reverse=True):
            text = text.replace(line, common_words(line))
        return text


def _quoting_lines(error: BaseException | None) -> set[str]:
    """The lines of an exception's message and of its causes', any of which may repeat an issue's text."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return {line for each in chain for line in str(each).splitlines() if line.strip()}


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # it warns of each attempt to connect
