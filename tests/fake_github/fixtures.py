"""The `github` fixture, a pytest plugin.

For Enterprise Server: `@pytest.mark.parametrize("github", ["enterprise"], indirect=True)`.
"""

import pytest

from . import Checker, FakeGitHub, schemas


@pytest.fixture
async def github(request):
    enterprise = getattr(request, "param", None) == "enterprise"
    async with FakeGitHub(enterprise=enterprise, checker=Checker() if schemas.present() else None) as fake:
        yield fake
    if fake.violations:
        pytest.fail("\n".join(["GitHub would disagree:", *dict.fromkeys(fake.violations)]), pytrace=False)
