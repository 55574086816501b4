-- The 256 bits behind every keyed draw in this workspace.
SELECT secret FROM vault.secret
