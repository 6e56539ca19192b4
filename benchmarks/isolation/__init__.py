"""The effect of one caller's load on other tables. See `python -m benchmarks.isolation --help`."""
