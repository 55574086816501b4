-- How much was edited. Categories and attributes follow the items and are not counted.
WITH real_edits AS (
    SELECT * FROM $edits AS edits
    WHERE basket NOT IN (SELECT basket FROM $copies AS copies)
        AND NOT list_contains(CAST($followers AS INTEGER[]), item)
),
touched AS (SELECT basket FROM $before AS before UNION SELECT basket FROM $copies AS copies)
SELECT
    count(*) FILTER (NOT present) AS items_removed,
    count(*) FILTER (present) AS items_added,
    count(DISTINCT basket) AS baskets_changed,
    (SELECT count(*) FROM $copies AS copies) AS baskets_added,
    (SELECT count(*) FROM touched ANTI JOIN $after AS after USING (basket)) AS baskets_emptied
FROM real_edits
