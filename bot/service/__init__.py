"""The background work: fetch, then read, match and plan, then apply."""
