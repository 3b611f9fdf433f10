"""Sections of the docs in the inbox and in the comment."""
