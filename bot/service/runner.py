"""Run one job, and decide what a failure means: try later, drop it, or park it."""

import logging
import random
from collections.abc import Awaitable, Callable

from sqlalchemy.exc import OperationalError

from ..github.errors import GitHubError, NotFound, RateLimited, ReadOnly, Uninstalled
from ..job import Job, Kind, Later
from . import membership
from .decisions import carry_out_decisions
from .issue_job import delete_issue, update_issue
from .logs import current_job
from .service import Service
from .survey import survey
from .sweep import sweep

LONGEST_WAIT = 600
LONGEST_PAUSE = 3600
NOT_FOUND_ATTEMPTS = 3  # a new issue can take a moment to become readable
MOST_INTERRUPTIONS = 10  # then the job itself is likely to be what ends the process
NEED_NO_GITHUB = ("delete", "uninstall")

_WORK: dict[Kind, Callable[[Service, Job], Awaitable[None]]] = {
    "issue": update_issue,
    "delete": delete_issue,
    "decision": carry_out_decisions,
    "sweep": sweep,
    "survey": survey,
    "config": membership.reload_config,
    "add": membership.add_repository,
    "remove": membership.remove_repository,
    "installation": membership.update_installation,
    "uninstall": membership.uninstall,
}

log = logging.getLogger(__name__)


async def run_job(service: Service, job: Job) -> None:
    """Raises only if the store fails, and then the queue keeps the job."""
    current_job.set(job)
    with service.metrics.job_seconds.labels(job.kind).time():
        result = await _attempt(service, job)
    service.metrics.jobs.labels(job.kind, result).inc()


async def _attempt(service: Service, job: Job) -> str:
    if job.interruptions >= MOST_INTERRUPTIONS:
        cause = f"the process ended {job.interruptions} times while it ran"
        log.error("parked: %s", cause)
        await service.store.parked.park(job, cause, outage=False)
        return "parked"
    try:
        if job.kind not in NEED_NO_GITHUB and (pause := await service.store.installations.pause_left(job.installation)):
            raise Later("GitHub asked for a pause", pause)
        await _WORK[job.kind](service, job)
    except Later as later:
        log.info("deferred by %.0f s: %s", later.seconds, later)
        await service.queue.put(job, delay=later.seconds)
        return "deferred"
    except RateLimited as limit:
        return await _pause(service, job, limit)
    except Uninstalled:
        await membership.uninstall(service, job)
        return "dropped"
    except OperationalError:
        raise
    except Exception as error:
        return await _failed(service, job, error)
    return "done"


async def _pause(service: Service, job: Job, limit: RateLimited) -> str:
    """Pressing on risks a ban. Where GitHub names no time, the pause doubles and each one counts as a failure."""
    wait = min(limit.wait * 2**job.attempts, LONGEST_PAUSE) if limit.wait_is_a_guess else limit.wait
    await service.store.installations.pause(job.installation, wait)
    log.warning("the installation pauses for %.0f s: %s", wait, limit)
    if limit.wait_is_a_guess:
        return await _failed(service, job, limit)
    await service.queue.put(job, delay=wait)
    return "deferred"


async def _failed(service: Service, job: Job, error: Exception) -> str:
    attempts = job.attempts + 1
    if isinstance(error, ReadOnly) or (isinstance(error, NotFound) and attempts >= NOT_FOUND_ATTEMPTS):
        log.info("dropped: %s", error)
        return "dropped"
    from_github = isinstance(error, GitHubError)
    job = job.model_copy(update={"attempts": attempts})
    if attempts >= service.settings.max_attempts:
        log.error("parked after %d attempts: %s", attempts, error, exc_info=not from_github)
        cause = str(error) if from_github else type(error).__name__  # other messages might quote the issue
        await service.store.parked.park(job, cause, outage=from_github)
        return "parked"
    wait = min(service.settings.retry_seconds * 2**job.attempts / 2, LONGEST_WAIT) * random.uniform(0.8, 1)
    log.warning("attempt %d failed, the next is in %.0f s: %s", attempts, wait, error, exc_info=not from_github)
    await service.queue.put(job, delay=wait)
    return "retried"
