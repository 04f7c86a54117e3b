from hypothesis import HealthCheck, settings

# Seeded and quick. There is no deadline, because an example may be the one that compiles a kernel.
settings.register_profile(
    "oddsfit",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("oddsfit")
