"""Known problems: their files, how a report is matched to one, and what to tell its author."""
