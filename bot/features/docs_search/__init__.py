"""The sections of the docs that a report is most like."""
