-- For each fake an id that counts on from a number, within the text around it.
WITH numbered AS (
    SELECT basket, CAST(CAST($last AS HUGEINT) + row_number() OVER (ORDER BY basket) AS VARCHAR) AS digits
    FROM $copies AS copies
)
SELECT basket, $before || repeat('0', $width - length(digits)) || digits || $after AS id FROM numbered
