"""Classifies raw texts with the saved models, without dbt or the warehouse."""
