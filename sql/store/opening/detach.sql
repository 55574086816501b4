-- Let go of the workspace file.
USE memory;
DETACH DATABASE IF EXISTS workspace
