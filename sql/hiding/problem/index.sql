-- name: removals
-- The chosen moves as edits of every basket in their groups.
SELECT groups.basket, CAST(moves.item AS INTEGER) AS item, false AS present
FROM $moves AS moves
JOIN $groups AS groups USING (basket_group)

-- name: group_lines
-- Each group as if it were one basket.
SELECT basket_group AS basket, unnest(items) AS item
FROM (SELECT basket_group, any_value(items) AS items FROM $groups AS groups GROUP BY basket_group) AS alike

-- name: watched
-- The nearby itemsets, with the lowest count that the moves can leave them. They are watched as
-- far as their hits and their rules fit the arrays.
WITH weighed AS (
    SELECT
        nearby.*,
        CASE
            WHEN has_victim AND NOT is_indexed THEN $reach
            ELSE least(coalesce(hits, 0) * $largest_group, $reach)
        END AS fall,
        coalesce(hits, 0) + ($hits_per_rule::BIGINT << least(size, 16)) AS weight
    FROM $nearby AS nearby
    LEFT JOIN $hit AS hit USING (number)
)
SELECT
    * EXCLUDE (fall, weight),
    count - CAST(fall AS BIGINT) AS least_count,
    is_indexed AND sum(weight * is_indexed::INTEGER) OVER (ORDER BY number) <= $most AS is_watched
FROM weighed

-- name: near_rules
-- The rules that the moves can touch and that were mined or could come to be. Antecedents shrink
-- an item at a time, while confidence lasts. A rule that contains a secret's items and has no
-- larger antecedent is hidden with that secret in any plan, and is left out.
WITH RECURSIVE smaller AS MATERIALIZED (
    SELECT subsets.itemset, subsets.item, subsets.subset, side.number, side.original_count,
        side.least_count
    FROM $subsets AS subsets
    JOIN $watched AS side ON side.itemset = subsets.subset
    WHERE subsets.itemset IN (SELECT itemset FROM $watched AS watched)
),
rules AS (
    SELECT itemset, number AS whole, count, original_count, itemset AS side, number AS antecedent,
        0 AS last_item, false AS was_mined
    FROM $watched AS watched
    WHERE size > 1 AND is_watched
    UNION ALL
    SELECT rules.itemset, whole, count, rules.original_count, smaller.subset, smaller.number,
        smaller.item, rules.original_count * $on_count >= smaller.original_count * $on_antecedent AS confident
    FROM rules
    JOIN smaller ON smaller.itemset = rules.side
    WHERE smaller.item > last_item AND (confident OR count * $on_count >= smaller.least_count * $on_antecedent)
),
hidden AS (
    SELECT whole, rules.antecedent
    FROM rules
    JOIN $unavoidable AS unavoidable USING (itemset)
    JOIN $watched AS side ON side.itemset = rules.side
    WHERE list_has_all(unavoidable.antecedent, side.items)
)
SELECT whole, antecedent, was_mined
FROM rules
ANTI JOIN hidden USING (whole, antecedent)
WHERE whole <> antecedent

-- name: group_sizes
-- The baskets in each group, and the items that each of them can lose before it is empty.
SELECT count(*) AS size, CAST(min(length) AS BIGINT) AS length
FROM $groups AS groups
GROUP BY basket_group
ORDER BY basket_group

-- name: list_watched
-- The present count of each nearby itemset, and whether it is watched.
SELECT number, count, has_victim, is_watched FROM $watched AS watched
