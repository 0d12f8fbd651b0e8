"""Finds posts, threads and the way onward in forum pages and API responses. It fetches and stores nothing."""
