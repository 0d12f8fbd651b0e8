"""Benchmarks on public data that is not part of the project. See docs/benchmarks.md."""
