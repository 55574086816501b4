-- The fewest codes that share a support, and the number of lines.
WITH supports AS (SELECT count(*) AS support FROM $facts AS facts GROUP BY item),
crowds AS (SELECT support, count(*) AS codes FROM supports GROUP BY support)
SELECT min(codes) AS smallest, sum(support * codes) AS lines FROM crowds
