"""Runs one job, counts it for /metrics, and decides what a failure means: try later, drop it, or park it.

People who wait for a local copy see its warnings too, so those do without the service's own words.
"""

import logging
import random
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from sqlalchemy.exc import OperationalError

from ..domain.job import DeleteJob, Handler, Job, Later, Queue, RedactJob, RemoveJob, RepositoryJob, UninstallJob
from ..github.errors import GitHubError, NotFound, RateLimited, ReadOnly, Uninstalled
from ..settings import Settings
from ..settings.logs import current_job
from ..store import Store

BUCKET_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60, 300, 3600)
LONGEST_WAIT = 600
LONGEST_PAUSE = 3600
NOT_FOUND_ATTEMPTS = 3  # a new issue can take a moment to become readable
MOST_INTERRUPTIONS = 10  # then the job itself is likely to be what ends the process

log = logging.getLogger(__name__)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.deliveries = self._counter("deliveries", "Webhooks, by the status of the answer", "status")
        self.jobs = self._counter("jobs", "Runs of a job, by how they ended", "kind", "result")
        self.outcomes = self._counter("triages", "Triages, by what became of the comment", "outcome")
        self.job_seconds = self._histogram("job_seconds", "How long a job ran", "kind")
        self.comment_seconds = self._histogram("comment_seconds", "From an issue's opening to its first comment")
        self.queue_length = self._gauge("queue_length", "Jobs that are due or running")
        self.queue_age = self._gauge("queue_age_seconds", "How long the oldest of them has been due")
        self.parked = self._gauge("parked_jobs", "Jobs set aside after failing")
        self.quota = self._gauge("github_quota_remaining", "Requests left this hour", "installation")

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "tracetriage", registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, "tracetriage", registry=self.registry)

    def _histogram(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(name, meaning, labels, "tracetriage", registry=self.registry, buckets=BUCKET_SECONDS)


@dataclass(frozen=True)
class Runner:
    store: Store
    queue: Queue
    settings: Settings
    metrics: Metrics

    async def run(self, work: Handler, job: Job) -> None:
        """Raises only if the store fails, and then the queue keeps the job."""
        current_job.set(job)
        with self.metrics.job_seconds.labels(job.kind).time():
            result = await self._attempt(work, job)
        self.metrics.jobs.labels(job.kind, result).inc()

    async def _attempt(self, work: Handler, job: Job) -> str:
        if job.interruptions >= MOST_INTERRUPTIONS:
            cause = f"the process ended {job.interruptions} times while it ran"
            log.error("giving up: %s", cause)
            await self.store.parked.park(job, cause, outage=False)
            return "parked"
        if not self._is_served(job):
            log.info("dropped: ALLOWED_ACCOUNTS does not list its account")
            return "dropped"
        try:
            needs_github = not isinstance(job, DeleteJob | UninstallJob)
            if needs_github and (pause := await self.store.installations.pause_left(job.installation)):
                raise Later("GitHub asked for a pause", pause)
            await work(job)
        except Later as later:
            log.info("deferred by %.0f s: %s", later.seconds, later)
            await self.queue.put(job, delay=later.seconds)
            return "deferred"
        except RateLimited as limit:
            return await self._pause(job, limit)
        except Uninstalled:
            await self.queue.put(UninstallJob(installation=job.installation))
            return "dropped"
        except OperationalError:
            raise
        except Exception as error:
            return await self._failed(job, error)
        return "done"

    def _is_served(self, job: Job) -> bool:
        """What was stored for an account while it was served can still be erased."""
        if not isinstance(job, RepositoryJob) or isinstance(job, DeleteJob | RedactJob | RemoveJob):
            return True
        return not job.full_name or self.settings.serves(job.full_name.partition("/")[0])

    async def _pause(self, job: Job, limit: RateLimited) -> str:
        """Pressing on risks a ban. Where GitHub names no time, the pause doubles and each one counts as a failure."""
        wait = min(limit.wait * 2**job.attempts, LONGEST_PAUSE) if limit.wait_is_a_guess else limit.wait
        await self.store.installations.pause(job.installation, wait)
        log.warning("requests to GitHub pause for %.0f s: %s", wait, limit)
        if limit.wait_is_a_guess:
            return await self._failed(job, limit)
        await self.queue.put(job, delay=wait)
        return "deferred"

    async def _failed(self, job: Job, error: Exception) -> str:
        attempts = job.attempts + 1
        if isinstance(error, ReadOnly) or (isinstance(error, NotFound) and attempts >= NOT_FOUND_ATTEMPTS):
            log.info("dropped: %s", error)
            return "dropped"
        from_github, job = isinstance(error, GitHubError), job.but(attempts=attempts)
        if attempts >= self.settings.max_attempts:
            log.error("giving up after %d attempts: %s", attempts, error, exc_info=not from_github)
            cause = str(error) if from_github else type(error).__name__  # other messages might quote the issue
            await self.store.parked.park(job, cause, outage=from_github)
            return "parked"
        wait = min(self.settings.retry_seconds * 2**job.attempts / 2, LONGEST_WAIT) * random.uniform(0.8, 1)
        log.warning("attempt %d failed, the next is in %.0f s: %s", attempts, wait, error, exc_info=not from_github)
        await self.queue.put(job, delay=wait)
        return "retried"
