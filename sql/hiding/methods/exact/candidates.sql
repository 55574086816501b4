-- name: edited_groups
-- Removals by group, where each group is one basket.
SELECT groups.basket_group, CAST(edits.item AS BIGINT) AS item
FROM $edits AS edits
JOIN $groups AS groups USING (basket)

-- name: every_basket (portable)
-- A shortlist that leaves no basket out.
SELECT DISTINCT basket, tie, 0 AS spare FROM $supporters AS supporters

-- name: frequent_items
-- The items that a mined pattern can hold.
SELECT item FROM $itemsets AS itemsets WHERE size = 1 AND count >= $min_count ORDER BY item
