-- The sparse lines.
SELECT text FROM $source AS lines WHERE sparse
