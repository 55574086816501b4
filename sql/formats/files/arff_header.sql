-- The lines up to and including @data, without comments. None if there is no @data.
WITH data AS (
    SELECT min(rowid) AS start FROM $source AS lines WHERE regexp_matches(line, '(?i)^\s*@data\b')
)
SELECT lines.rowid, line
FROM $source AS lines, data
WHERE lines.rowid <= start AND NOT regexp_matches(line, '^\s*(%|$)')
ORDER BY lines.rowid
