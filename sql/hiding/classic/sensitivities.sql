-- An item's sensitivity is the number of exposed patterns that hold it.
SELECT item, count(*) AS sensitivity
FROM $members AS members
WHERE goal IN (SELECT goal FROM $choices AS choices)
GROUP BY item
