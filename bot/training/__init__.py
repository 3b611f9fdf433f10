"""Rebuilds the shipped models from public trackers."""
