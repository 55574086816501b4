"""Frozen values: patterns, thresholds, options and errors. Nothing here reads or writes."""
