"""Measurements of accuracy and speed, each run as `python -m benchmarks.NAME`."""
