-- The labels that a release's edits name.
SELECT DISTINCT item FROM $edits AS edits
