from tests.browser import page  # noqa: F401
from tests.reviewing import site  # noqa: F401
