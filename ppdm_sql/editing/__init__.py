"""Edits: how they pile up in a draft, turn into rows, and are undone."""
