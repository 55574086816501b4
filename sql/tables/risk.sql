-- name: risky_rows
-- The rows of the classes that have a verdict, each led by its number in the file and that verdict.
SELECT row_number() OVER (ORDER BY row) AS row, [CAST(members.row AS VARCHAR)] || verdict || cells AS cells
FROM $members AS members
JOIN $classes AS classes USING (person)
JOIN $verdicts AS verdicts USING (class)
