-- The support of each item that the listed lines name.
SELECT item, count(*) AS support
FROM $facts AS facts
WHERE item IN (SELECT item FROM $of AS listed)
GROUP BY item
