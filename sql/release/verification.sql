-- name: removals
-- How many real baskets each item was removed from.
SELECT item, count(*) AS removed
FROM $edits AS edits
ANTI JOIN $copies AS copies USING (basket)
WHERE NOT present
GROUP BY item

-- name: item_losses (portable)
-- Each victim's removals beside the lines that it had.
SELECT facts.item, max(removals.removed) AS removed, count(*) AS lines
FROM $facts AS facts
JOIN $removed AS removals ON removals.item = facts.item
GROUP BY facts.item
