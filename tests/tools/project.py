"""One small project with a document of every kind about the same fault."""

LOCKED = "The cache stays locked after a power cut"
BODY = 'It prints\n\n```\nOSError: cannot open "/home/ann/cache.lock" with -Xwait\n```\n\nand never starts again.'
FIX = "Release a stale cache lock at start"
QUESTION = "How do I clear the cache lock?"
PAGE = "# Guide\n\n## Cache lock\n\nDelete the cache lock file when no other process runs.\n\n## Colours\n\nPick a theme.\n"
OTHERS = ["Dark theme has poor contrast", "Export drops the last row", "Add a Polish translation"]


def fill(github, name="acme/widgets", files=None, **options):
    repo = github.create_repository(name, files={"docs/guide.md": PAGE, **(files or {})}, **options)
    github.switch_discussions(repo, True)
    issue = github.open_issue(repo, LOCKED, BODY, by="reporter")
    github.comment(issue, "It happens on zeppelin drives too.", by="bystander")
    github.open_pull_request(repo, FIX, "The cache lock outlived its process.", by="helper")
    github.answer(github.open_discussion(repo, QUESTION, "It is stuck.", by="asker"), "Run unlatch.", by="maintainer")
    for title in OTHERS:
        github.open_issue(repo, title, f"{title}, as of today.", by="reporter")
    return repo


def names(hits):
    return [hit.get("number") or hit["path"] for hit in hits]
