"""The optional language model, which reads a report beside its best candidates. Nothing that it writes is shown."""
