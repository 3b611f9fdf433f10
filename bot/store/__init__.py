"""All SQL. SQLite and PostgreSQL run the same statements, except in the two job queues."""

from collections.abc import Collection

from ..domain.discussion import Discussion
from ..domain.issue import Thread
from ..domain.pull import PullRequest
from .backlog import Backlogs, Reactions, ReportGroups
from .database import Database
from .discussions import Discussions
from .docs import Docs
from .effects import EffectLog
from .findings import Analyses, Suggestions
from .inbox import Inbox
from .issues import Issues
from .learned import LearnedModels
from .limits import Caps, Installations
from .links import Links, PullComments
from .lookups import Releases, Searches
from .opinions import StoredOpinions
from .parked import ParkedJobs
from .pulls import Pulls
from .repositories import Repositories
from .sessions import Sessions
from .siblings import SiblingMatches, SiblingQuotes
from .texts import StoredTexts
from .threads import Threads
from .triages import Triages
from .vectors import StoredVectors
from .verdicts import VerdictLog
from .waits import Waits


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.installations = Installations(database)
        self.repositories = Repositories(database)
        self.issues = Issues(database)
        self.pulls = Pulls(database)
        self.discussions = Discussions(database)
        self.docs = Docs(database)
        self.threads = Threads(database)
        self.vectors = StoredVectors(database)
        self.links = Links(database)
        self.pull_comments = PullComments(database)
        self.triages = Triages(database)
        self.analyses = Analyses(database)
        self.suggestions = Suggestions(database)
        self.sibling_matches = SiblingMatches(database)
        self.sibling_quotes = SiblingQuotes(database)
        self.verdicts = VerdictLog(database)
        self.waits = Waits(database)
        self.caps = Caps(database)
        self.releases = Releases(database)
        self.searches = Searches(database)
        self.opinions = StoredOpinions(database)
        self.parked = ParkedJobs(database)
        self.effects = EffectLog(database)
        self.groups = ReportGroups(database)
        self.reactions = Reactions(database)
        self.sessions = Sessions(database)
        self.learned = LearnedModels(database)
        self.inbox = Inbox(database)
        self.backlogs = Backlogs(database)
        self.whole_texts = (
            StoredTexts(database, "issue", "revision"),
            StoredTexts(database, "pull", self.pulls.counter),
            StoredTexts(database, "discussion", self.discussions.counter),
        )

    async def beside_issues(self, repository: int, numbers: Collection[int]) -> dict[int, PullRequest | Discussion]:
        """What else `#N` may be."""
        return await self.pulls.get(repository, numbers) | await self.discussions.get(repository, numbers)

    async def texts(self, repository: int, numbers: Collection[int]) -> dict[int, Thread | PullRequest]:
        """Issues and pull requests share their numbers."""
        return {**await self.threads.get(repository, numbers), **await self.pulls.get(repository, numbers)}
