-- The items of the candidate triples that have no anchor. Nothing that extends them holds another.
WITH plain AS (SELECT itemset, parent, item FROM $parents AS parents WHERE parent > 0)
SELECT parent AS item FROM plain
UNION
SELECT item FROM plain
UNION
SELECT item FROM $candidates AS candidates WHERE parent IN (SELECT itemset FROM plain)
