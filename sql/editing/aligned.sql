-- New labels, padded as the data's own are if those all have one width, as in a CHAR(n) column.
WITH shape AS (
    SELECT
        if(min(length(spelling)) = max(length(spelling)), max(length(spelling)), 0) AS width,
        bool_or(spelling LIKE '% ') AS spaces_after,
        bool_or(spelling LIKE ' %') AS spaces_before,
        min(length(spelling) - length(ltrim(spelling))) AS indent
    FROM $spellings AS spellings
    JOIN $items AS items USING (item)
    WHERE role = 'item'
)
SELECT labels.* REPLACE (
    CASE
        WHEN indent + length($label) > width THEN $label
        WHEN spaces_after THEN rpad(repeat(' ', indent) || $label, CAST(width AS INTEGER), ' ')
        WHEN spaces_before THEN lpad($label, CAST(width AS INTEGER), ' ')
        ELSE $label
    END AS $label
)
FROM $labels AS labels
CROSS JOIN shape
