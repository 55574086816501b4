-- New cells with Gaussian noise: independent keyed scores (Box-Muller), mixed by a factor of the
-- wanted covariance. Each number keeps its column's decimals.
WITH draws AS (
    SELECT
        person,
        cells,
        numbers,
        list_transform(numbers, lambda number, place: sha256($secret || ':' || person || ':' || place))
            AS hashes
    FROM $numbers AS numbers
),
scored AS (
    SELECT
        person,
        cells,
        numbers,
        list_transform(
            hashes,
            lambda hash:
                sqrt(-2 * ln((CAST('0x' || substr(hash, 1, 13) AS BIGINT) + 1) / 2 ** 52))
                * cos(2 * pi() * CAST('0x' || substr(hash, 14, 13) AS BIGINT) / 2 ** 52)
        ) AS scores
    FROM draws
),
noisy AS (
    SELECT
        person,
        cells,
        list_transform(
            numbers,
            lambda number, place:
                round(number + list_dot_product($factor[place], scores), $decimals[place]) + 0.0
        ) AS numbers
    FROM scored
)
SELECT
    person,
    list_transform(
        numbers,
        lambda number, place: CASE
            WHEN number IS NULL THEN cells[place]
            WHEN $formats[place] = '' THEN CAST(number AS VARCHAR)
            ELSE printf($formats[place], number)
        END
    ) AS labels
FROM noisy
