"""Matching pull requests with issues."""
