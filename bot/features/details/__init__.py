"""What was read from the report: its trace, its environment, and a regression that it describes."""
