"""What the sibling repositories have on a report."""
