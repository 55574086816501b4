"""The release pipeline, verification, keys and restore."""
