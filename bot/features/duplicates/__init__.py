"""The earlier issues that a report repeats."""
