"""Docs and discussions, and what maintainers do in the inbox."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
