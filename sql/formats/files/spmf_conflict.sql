-- A number that has several names, if there is one.
SELECT number FROM $source AS names GROUP BY number HAVING count(*) > 1 ORDER BY number LIMIT 1
