-- Every itemset that is frequent on either side. What holds a sensitive itemset has to go, so it
-- is hidden and not lost.
WITH secret_items AS (
    SELECT items AS secret, unnest(items) AS item FROM $sensitive AS sensitive WHERE antecedent = []
),
doomed AS (
    SELECT DISTINCT itemset
    FROM (SELECT itemset, unnest(items) AS item FROM $before AS before) AS members
    JOIN secret_items USING (item)
    GROUP BY itemset, secret
    HAVING count(*) = len(secret)
)
SELECT
    before.itemset AS old,
    after.itemset AS new,
    items,
    before.count AS count_before,
    after.count AS count_after,
    CASE
        WHEN before.itemset IS NULL THEN 'ghost'
        WHEN after.itemset IS NOT NULL THEN 'kept'
        WHEN doomed.itemset IS NOT NULL THEN 'hidden'
        ELSE 'lost'
    END AS fate,
    doomed.itemset IS NOT NULL AS doomed
FROM $before AS before
FULL JOIN $after AS after USING (items)
LEFT JOIN doomed ON doomed.itemset = before.itemset
