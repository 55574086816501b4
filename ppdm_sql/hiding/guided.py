"""The name under which the command line imports the planner early."""
