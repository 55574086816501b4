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
