"""Judging releases: methods side by side, models before and after, and reports."""
