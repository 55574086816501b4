-- name: swap_values
-- New cells for the people whom the secret ranks first: any value but their own, drawn evenly.
WITH drawn AS (
    SELECT person, code, sha256($secret || ':' || person) AS draw
    FROM $members AS members
    JOIN $codes AS codes ON codes.spelling = members.cells[$position]
    WHERE row = person
    ORDER BY draw
    LIMIT $wanted
),
moved AS (
    SELECT
        person,
        (code + 1 + CAST('0x' || substr(draw, 50) AS BIGINT) % ($choices - 1)) % $choices AS code
    FROM drawn
)
SELECT person, [spelling] AS labels FROM moved JOIN $codes AS codes USING (code) WHERE commonest

-- name: person_numbers
-- Each person's numbers at the given positions, NULL where one is missing.
SELECT
    person,
    list_select(cells, $positions) AS cells,
    list_transform(
        list_select(cells, $positions), lambda cell: TRY_CAST(nullif(trim(cell), $missing) AS DOUBLE)
    ) AS numbers
FROM $members AS members
WHERE row = person

-- name: number_column
-- One place of people's numbers, in a fixed order.
SELECT coalesce(numbers[$place], 'NaN') AS number FROM $numbers AS numbers ORDER BY person

-- name: add_noise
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
