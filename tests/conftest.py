from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fake_github.fixtures", "tests.harness"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
