-- Whether every cell names an item in its only spelling, and no basket repeats one.
SELECT $all_named AND (SELECT (count(*), sum(uses)) FROM $uses AS uses)
    = (SELECT (count(*), sum(support)) FROM $codes AS codes) AS regular
