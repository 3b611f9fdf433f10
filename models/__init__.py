"""What the bot knows, as data. This file only lets the folder ship inside the package."""
