-- How many rows there are, the last one's number, and the fewest and most cells in a row.
SELECT count(*), coalesce(max(row), 0), coalesce(min(len(cells)), 1), coalesce(max(len(cells)), 0)
FROM $source AS source
