"""Load generation shared by the live benchmarks."""
