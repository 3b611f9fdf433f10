"""Answered discussions that may answer a report."""
