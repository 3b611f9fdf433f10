"""Pull requests that a report is pointed to."""
