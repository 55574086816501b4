-- Columns whose value for a basket nearly always spells out one of that basket's items.
WITH spelled AS (SELECT item, lower(trim(spelling)) AS word FROM $spellings AS spellings),
named AS (
    SELECT position, basket, min(text) AS value, bool_or(
        (length(word) > 3 AND contains(lower(text), word))
        OR list_contains(regexp_split_to_array(lower(text), '[\s,;|\[\]{}"'']+'), word)
    ) AS names_one
    FROM $steady AS steady
    JOIN (SELECT basket, unnest(items) AS item FROM $contents AS contents) USING (basket)
    JOIN spelled USING (item)
    GROUP BY position, basket
)
SELECT position FROM named GROUP BY position
HAVING avg(names_one::INTEGER) >= 0.9 AND min(value) < max(value)
