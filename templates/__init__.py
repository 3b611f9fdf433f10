"""Jinja templates. This file only lets the folder ship inside the package."""
