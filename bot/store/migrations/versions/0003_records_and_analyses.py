"""The record of what each comment says; one table of analyses; the model of each vector; plainer names."""

from alembic import op

revision = "0003"
down_revision = "0002"

# Format 0002 knew no other.
_SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"


def upgrade() -> None:
    op.rename_table("spending", "caps")
    op.rename_table("endings", "resolutions")
    op.alter_column("resolutions", "ending", new_column_name="resolution")
    op.alter_column("backlogs", "lessons", new_column_name="verdict_count")
    op.alter_column("learned", "experience", new_column_name="validation")
