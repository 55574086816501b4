-- A transaction in which not even a sequence can move.
BEGIN TRANSACTION READ ONLY
