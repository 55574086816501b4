-- The items of all candidate triples. No longer itemset holds any other.
SELECT parent AS item FROM $parents AS parents
UNION
SELECT item FROM $parents AS parents
UNION
SELECT item FROM $candidates AS candidates
