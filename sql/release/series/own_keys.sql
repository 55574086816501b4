-- Places as the keys of one data set's baskets. The baskets that it lacks lie far beyond them.
SELECT places.basket, coalesce(own.basket, $far + places.place) AS place
FROM $places AS places
LEFT JOIN $own AS own USING (place)
