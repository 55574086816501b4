-- Rows under their baskets' places. A fake basket has none, and moves out of the way.
SELECT source.* REPLACE (coalesce(places.place, source.basket + $fake_shift) AS basket)
FROM $source AS source
LEFT JOIN $places AS places USING (basket)
