"""A repository and its sibling, whose issue 2 has a crash that is about to be reported again."""

from tests.reports import CONFIG, KEY_ERROR, TYPO
from tests.reviewing import history

TITLE, NAMED = KEY_ERROR[0], "acme/engine#2"


async def family(bot, config="siblings: acme/engine", sibling_private=False, sibling_roles=None, **options):
    engine = await bot.install("acme/engine", history(TYPO, KEY_ERROR), private=sibling_private, roles=sibling_roles)
    other = ("Dark mode", "Please add a dark theme for the evenings.")
    return await bot.install(history=history(other), files={CONFIG: config} if config else {}, **options), engine


def written(issue):
    """All that the bot has on the issue, with the hidden lines."""
    return "\n".join(comment.body for comment in issue.bot_comments)


def tells(issue):
    """Whether it names the sibling's issue. It never gives only a part away."""
    parts = {part in written(issue) for part in (TITLE, NAMED, "acme/engine", '"sibling"')}
    assert len(parts) == 1, written(issue)
    return parts.pop()
