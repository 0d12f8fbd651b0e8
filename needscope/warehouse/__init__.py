"""The DuckDB warehouse, and what joins it to dbt and to the library."""
