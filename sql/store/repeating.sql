-- The given number, if any basket of these lines names an item twice.
SELECT $number AS number
FROM $lines AS lines
HAVING count(DISTINCT basket * 4294967296 + item) < count(*)
