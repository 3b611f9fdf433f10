"""Report + history + search results -> Findings. No I/O."""
