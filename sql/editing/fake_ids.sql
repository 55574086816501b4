-- name: named
-- For each fake an id that says what it is.
SELECT basket, 'fake ' || (basket - $first_fake) AS id FROM $copies AS copies

-- name: last (portable)
-- The last of the longest values in an id column.
WITH ids AS (SELECT trim(cells[$position]) AS id FROM $lines AS lines)
SELECT id FROM ids ORDER BY length(id) DESC, id DESC LIMIT 1

-- name: drawn
-- For each fake an id in the shape of a UUID or a hash. A UUID's version and variant are kept.
WITH drawn AS (SELECT basket, sha256($salt || basket) AS digits FROM $copies AS copies)
SELECT
    basket,
    array_to_string(
        list_transform(
            string_split($sample, ''),
            lambda mark, place: CASE
                WHEN mark = '-' OR place IN (15, 20) THEN mark
                WHEN $sample = lower($sample) THEN digits[place]
                ELSE upper(digits[place])
            END
        ),
        ''
    ) AS id
FROM drawn

-- name: counted
-- For each fake an id that counts on from a number, within the text around it.
WITH numbered AS (
    SELECT basket, CAST(CAST($last AS HUGEINT) + row_number() OVER (ORDER BY basket) AS VARCHAR) AS digits
    FROM $copies AS copies
)
SELECT basket, $before || repeat('0', $width - length(digits)) || digits || $after AS id FROM numbered
