"""The documents other than issues that a report is most like."""
