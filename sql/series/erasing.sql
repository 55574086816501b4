-- name: part (portable)
-- The lines of the baskets that were sent, or of those that were not.
SELECT lines.basket, lines.item
FROM $lines AS lines
LEFT JOIN $sent AS sent ON sent.basket = lines.basket
WHERE (sent.basket IS NOT NULL) = $is_sent

-- name: id_values (portable)
-- Each basket's id as the value of a column.
SELECT basket, id AS value FROM $ids AS ids

-- name: more_values (portable)
-- The baskets' values in a column, and those of the further baskets that another file has.
SELECT basket, value FROM $own AS own
UNION ALL
SELECT places.place, min(theirs.value)
FROM $values AS theirs
JOIN $places AS places ON places.basket = theirs.basket
ANTI JOIN $own AS own ON own.basket = places.place
GROUP BY places.place
