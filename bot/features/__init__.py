"""Each thing that the bot finds has a folder here, whose feature.py defines FEATURE."""

# In the order in which they run and appear in the comment. Each may use the findings of those before it.
NAMES = (
    "problems",
    "duplicates",
    "pull_search",
    "discussion_search",
    "docs_search",
    "opinions",
    "upstream",
    "releases",
    "pulls",
    "covered",
    "siblings",
    "discussions",
    "docs",
    "rules",
    "owners",
    "questions",
    "labels",
    "people",
    "saved_replies",
    "details",
)
