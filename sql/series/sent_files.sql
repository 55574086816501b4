-- name: own_keys
-- Places as the keys of one data set's baskets. The baskets that it lacks lie far beyond them.
SELECT places.basket, coalesce(own.basket, $far + places.place) AS place
FROM $places AS places
LEFT JOIN $own AS own USING (place)

-- name: chosen
-- The edits of a release that hiding chose.
SELECT basket, item, present FROM $edits AS edits WHERE chosen
