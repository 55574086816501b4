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
-- The baskets' values in a column, and those of the further baskets that another file has. A value
-- takes the spelling that is known, where the two differ in leading zeros, a final .0 or case.
WITH spelled AS (
    SELECT ltrim(regexp_replace(lower(value), '[.]0+$', ''), '0') AS plain, min(value) AS value
    FROM $own AS own
    WHERE value <> ''
    GROUP BY 1
    HAVING min(value) = max(value)
)
SELECT basket, value FROM $own AS own
UNION ALL
SELECT places.place, min(coalesce(spelled.value, theirs.value))
FROM $values AS theirs
JOIN $places AS places ON places.basket = theirs.basket
LEFT JOIN spelled
    ON spelled.plain = ltrim(regexp_replace(lower(theirs.value), '[.]0+$', ''), '0') AND theirs.value <> ''
ANTI JOIN $own AS own ON own.basket = places.place
GROUP BY places.place

-- name: varies (portable)
-- Whether the baskets have more than one value.
SELECT min(value) <> max(value) AS varies FROM $values AS kept
