"""An earlier issue that may account for the report without being the same."""
