"""The saved reply that fits a report."""
