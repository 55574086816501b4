-- Rows under their baskets' places. A fake basket has none, and moves to the room for its file's
-- fakes: padding, whose keys follow the real ones, to even keys, and copies to odd ones.
SELECT source.* REPLACE (
    coalesce(
        places.place,
        $room + 2 * (source.basket % $first_fake) + source.basket // $first_fake
    ) AS basket
)
FROM $source AS source
LEFT JOIN $places AS places USING (basket)
