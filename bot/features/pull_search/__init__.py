"""The pull requests that are most like a report."""
