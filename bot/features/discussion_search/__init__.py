"""Searching the answered discussions."""
