"""What the comment says of a known problem, and to whom."""
