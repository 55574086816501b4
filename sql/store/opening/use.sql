-- Unqualified names are the workspace's.
USE workspace
