-- Which rules decided when two labels or basket ids are the same. NULL is those of formats 1 and 2.
ALTER TABLE store.datasets ADD COLUMN keying INTEGER;
-- The columns on which a release was planned: those that left, and those that were only mined.
-- A release of format 1 or 2 has none. It was planned on what left, uncounted rows included.
ALTER TABLE store.releases ADD COLUMN planned_sheet JSON;
