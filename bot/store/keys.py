"""The columns that tie a row to its repository or issue. Released migrations use them, so they must never change."""

from typing import Any

from sqlalchemy import BigInteger, Column, ForeignKey, ForeignKeyConstraint


def repository_key() -> Column[int]:
    return Column("repository_id", BigInteger, ForeignKey("repositories.id", ondelete="CASCADE"), primary_key=True)


def issue_key(primary: bool = True) -> tuple[Any, ...]:
    return (
        Column("repository_id", BigInteger, primary_key=primary, nullable=False),
        Column("number", BigInteger, primary_key=primary, nullable=False),
        ForeignKeyConstraint(
            ["repository_id", "number"], ["issues.repository_id", "issues.number"], ondelete="CASCADE"
        ),
    )
