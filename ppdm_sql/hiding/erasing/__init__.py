"""The planner that erases: it moves or deletes lines until each secret is no more than chance."""
