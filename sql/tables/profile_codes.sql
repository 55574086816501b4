-- The cells of all profiles as the serial numbers of their spellings, place by place.
WITH cells AS (
    SELECT profile, generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling
    FROM $profiles AS profiles
)
SELECT serial
FROM cells
JOIN $spellings AS spellings
    ON spellings.place = cells.place AND spellings.spelling IS NOT DISTINCT FROM cells.spelling
ORDER BY cells.place, profile
