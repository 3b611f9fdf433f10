"""Issues as documents: finding the earlier ones that a report repeats. docs/duplicates.md has the method."""
