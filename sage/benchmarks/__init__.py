"""Timings of the native backend, as ratios to a baseline in the same run."""

from isokat.benchmarks.running import Benchmark, Contest, bench

__all__ = ["Benchmark", "Contest", "bench"]
