"""The published heuristics. Presets of one heuristic share a file, and all share one loop."""
