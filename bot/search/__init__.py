"""The index over documents of every kind: terms, vectors, retrieval and ranking. It knows no feature."""
