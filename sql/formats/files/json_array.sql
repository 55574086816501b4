-- The lines of one JSON array after its opening bracket.
WITH records AS (SELECT row, line FROM $source AS lines),
ending AS (SELECT count(*) AS last FROM records)
SELECT row, line || CASE WHEN row < last THEN ',' ELSE '' END AS line FROM records, ending
UNION ALL
SELECT last + 1, ']' FROM ending
