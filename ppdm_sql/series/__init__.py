"""Repeat releases: what was sent, how baskets match, and what holds when files are merged."""
