"""One run in GitHub Actions: the service's own jobs, with a token for an App and a cache for a store.

Only an issue's own run adds a comment or label there, and the workflow lets one such run go at a time. Other runs may
only take deleted text out of that comment. Whatever was written is known from GitHub, never from the cache.
"""

from collections.abc import Callable

from ..domain.errors import UserError
from ..github.access import TokenIdentity
from ..github.errors import GitHubError
from ..jobs.service import open_service
from ..settings import Settings
from .index_run import update_index
from .issue_run import triage_one
from .workflow import Workflow


async def run_action(settings: Settings, workflow: Workflow, progress: Callable[[str], None]) -> str:
    """Return a line that says what was done. Work that could not be done raises UserError."""
    job = workflow.issue_job()
    if workflow.is_about_issue and not job:
        return "Nothing to do: this is a pull request."
    async with open_service(settings) as service:
        service.access.sign_in(TokenIdentity(workflow.token, workflow.login))
        if service.opinions:
            service.opinions.reader.exports_answers = True
        try:
            return await triage_one(service, workflow, job) if job else await update_index(service, workflow, progress)
        except GitHubError as error:
            raise UserError(_with_advice(str(error))) from error


def _with_advice(error: str) -> str:
    if "rate limit" in error.lower() or not any(f": {status}" in error for status in (401, 403, 404)):
        return f"{error.rstrip('.')}. Re-run this job later: it repeats nothing."
    return f"{error.rstrip('.')}. The token needs the permissions `issues: write` and `contents: read`."
