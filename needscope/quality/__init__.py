"""Data-quality checks, run by Great Expectations."""
