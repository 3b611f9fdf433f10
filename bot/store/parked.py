"""Jobs that kept failing, set aside where they block no other."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import delete, select

from ..domain.job import Job, load_job
from .database import Queries
from .tables import parked_jobs


@dataclass(frozen=True)
class Parked:
    job: Job
    error: str
    outage: bool  # GitHub was at fault, so the job is tried again without being asked
    parked_at: datetime


class ParkedJobs(Queries):
    async def park(self, job: Job, error: str, outage: bool) -> None:
        values = {"key": job.key, "job": job.model_dump(mode="json"), "error": error, "outage": outage}
        await self._database.save(parked_jobs, **values, parked_at=datetime.now(UTC))

    async def all(self) -> list[Parked]:
        rows = await self._database.rows(select(parked_jobs).order_by(parked_jobs.c.parked_at))
        return [Parked(load_job(row.job), row.error, row.outage, row.parked_at) for row in rows]

    async def release(self, parked: Parked) -> None:
        """If the job has failed and been parked again meanwhile, it stays."""
        same = (parked_jobs.c.key == parked.job.key) & (parked_jobs.c.parked_at == parked.parked_at)
        await self._database.change(delete(parked_jobs).where(same))
