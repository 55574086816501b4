-- The filled cells of the given columns, each also as a number if it is one: money and "8 items" too.
WITH filled AS (
    SELECT row, basket, position, trim(cells[position]) AS text
    FROM $rows AS source, unnest($positions) AS wanted(position)
    WHERE text NOT IN ('', $missing)
),
bare AS (
    SELECT *, regexp_replace(text, '[\p{Sc}%\pZ]|\pL[\pL\pZ().]*$', '', 'g') AS digits FROM filled
),
parsed AS (
    SELECT *, TRY_CAST(CASE
        WHEN regexp_matches(digits, ',\d\d?$') THEN replace(replace(digits, '.', ''), ',', '.')
        ELSE replace(digits, ',', '')
    END AS DOUBLE) AS number
    FROM bare
)
SELECT row, basket, position, text, CASE WHEN abs(number) < 1e15 THEN number END AS number
FROM parsed
