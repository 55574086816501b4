-- The number of people.
SELECT count(*) AS total FROM $members AS members WHERE row = person
