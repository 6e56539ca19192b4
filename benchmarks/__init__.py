"""Timings and measurements; run one with `python -m benchmarks.NAME`."""
