"""A language model's second opinion on the earlier issues."""
