"""Timings of the native backend, as ratios to a baseline in the same run."""

from isokat.benchmarks.running import Benchmark, bench

__all__ = ["Benchmark", "bench"]
