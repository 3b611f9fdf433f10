"""A repository's docs: their index, the links that staff give to them, and the ranker."""
