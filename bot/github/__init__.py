"""Every call to GitHub."""
