"""The sentence model: fetching it, running it, and remembering what it said."""
