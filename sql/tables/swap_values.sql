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
