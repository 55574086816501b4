"""The workspace: its schema, the star schema of each data set, and the catalogue."""
