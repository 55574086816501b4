-- name: sample
-- The first row of about one person in so many.
SELECT row, cells FROM $members AS members WHERE row = person AND hash(row) % $every = 0

-- name: value_counts
-- For each of the given positions: its distinct values, the people who have one, and the pairs.
WITH picked AS (SELECT person, list_select(cells, $positions) AS cells FROM $members AS members),
cells AS (SELECT DISTINCT person, generate_subscripts(cells, 1) AS place, trim(unnest(cells)) AS cell FROM picked)
SELECT place, count(DISTINCT cell) AS distinct_values, count(DISTINCT person) AS holders, count(*) AS held
FROM cells
WHERE cell NOT IN ('', $missing)
GROUP BY place
