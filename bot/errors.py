"""The error that is shown to people as it stands, with no traceback."""


class UserError(Exception):
    """Something that the user can mend. The message is one line that names the cause."""
