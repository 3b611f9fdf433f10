"""A GitHub App that triages issues by their stack traces."""
