"""Fault injection during live games. See `python -m benchmarks.faults --help`."""
