"""Latency percentiles."""


def compute_percentile_ms(latencies: list[float], fraction: float) -> float:
    """`latencies` are in seconds, and must not be empty."""
    return round(sorted(latencies)[int((len(latencies) - 1) * fraction)] * 1000, 1)
