-- The fields of lines that hold no quotes. With `spaced`, the spaces that open a field are skipped.
SELECT
    rowid + 1 - $skip AS row,
    CASE
        WHEN $spaced THEN list_transform(string_split(line, $separator), lambda cell: ltrim(cell, ' '))
        ELSE string_split(line, $separator)
    END AS cells
FROM $lines AS lines
WHERE rowid >= $skip
