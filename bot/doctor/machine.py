"""Checks of what is on this machine: the files with settings and secrets, and the database."""

import os
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from shlex import quote

from sqlalchemy.exc import SQLAlchemyError

from ..domain.errors import UserError
from ..embeddings import NoModel, NoRuntime, load_encoder, model_folder
from ..settings import ENV_FILE, Settings, read_env_file
from ..store.database import database_url, sqlite_file
from ..store.opening import open_store
from .finding import Finding, failure, ok, warning

STUCK_SECONDS = 600
SECRETS = {"private_key", "webhook_secret", "github_client_secret", "upstream_token", "llm_api_key"}


def check_files(settings: Settings) -> Iterator[Finding]:
    written = read_env_file(ENV_FILE)
    for name in sorted(written.keys() - Settings.model_fields.keys()):
        for near in get_close_matches(name, Settings.model_fields, n=1, cutoff=0.8):
            yield warning("settings", f"{name.upper()} in .env is not a setting", f"Did you mean {near.upper()}?")
    if "webhook_proxy_url" in written:
        yield warning(
            "settings", "WEBHOOK_PROXY_URL in .env is Probot's alone", "Set POLLING=true: it needs no tunnel."
        )
    if sys.platform == "win32":  # there, a file's mode says nothing of who can read it
        return
    key_file = None if settings.private_key else settings.private_key_path
    for path in filter(None, [ENV_FILE if written.keys() & SECRETS else None, settings.saved_app, key_file]):
        if os.path.isfile(path) and path.stat().st_mode & 0o004:  # noqa: PTH113 (a key in place of a path is too long)
            yield warning(
                "secrets", f"every user of this machine can read {path}", f"Run: chmod 600 {quote(str(path))}"
            )


def check_model(settings: Settings) -> Finding:
    try:
        load_encoder(settings, fetch=False)
        return ok("sentence model", f"it is in {model_folder(settings, fetch=False)}")
    except NoModel as reason:
        text = f"issues are matched by their words alone: {reason}"
        if settings.sentence_model == "off":
            return ok("sentence model", text)
        if isinstance(reason, NoRuntime):
            return warning(
                "sentence model", text, "If onnxruntime does not run on this system, set SENTENCE_MODEL=off."
            )
        return warning("sentence model", text, "`tracetriage fetch-model` fetches it, as `serve` does after an import.")


async def check_database(settings: Settings) -> list[Finding]:
    try:
        file = sqlite_file(database_url(settings))
        if file and not file.exists():
            advice = "`tracetriage serve` creates it. If that has run, run this in the same folder, or set DATA_DIR."
            return [warning("database", f"there is none at {file}", advice)]
        async with open_store(settings) as (store, queue):
            (due, age), parked = await queue.backlog(), await store.parked.all()
            installed = [each.repository for each in await store.repositories.all()]
            lacking = [each.full_name for each in installed if await store.vectors.lacking(each.id, limit=1)]
            findings = [ok("database", f"it opens (repositories: {len(installed)})")]
    except (UserError, SQLAlchemyError, OSError) as error:
        advice = "Check DATABASE_URL or DATA_DIR, and that the database is running and may be written."
        return [failure("database", str(error).partition("\n")[0], advice)]
    if age > STUCK_SECONDS:
        advice = "Start `tracetriage serve`. If it is running, its log says what holds it up."
        findings.append(failure("jobs", f"{due} due, the oldest for {age / 60:.0f} minutes", advice))
    if lacking and settings.sentence_model != "off":
        text = f"issues of {', '.join(lacking[:3])} have none yet, and are matched by their words"
        findings.append(warning("vectors", text, "`tracetriage serve` makes them, about 4,000 a minute."))
    if parked:
        advice = "Those that GitHub refused are tried again by themselves. For the others, the log has the trace."
        findings.append(warning("jobs", f"{len(parked)} parked after failing, the last on: {parked[-1].error}", advice))
    return findings
