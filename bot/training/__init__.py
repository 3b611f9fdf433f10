"""Rebuilding the duplicate models in models/duplicates/ from public trackers."""
