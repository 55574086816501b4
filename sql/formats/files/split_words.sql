-- The words of lines that hold no quotes. A line that ends in a space ends in an empty cell.
SELECT
    rowid + 1 - $skip AS row,
    string_split(
        CASE
            WHEN starts_with(line, ' ') OR contains(line, '  ') OR contains(line, chr(9))
                THEN ltrim(regexp_replace(line, '[ \t]+', ' ', 'g'))
            ELSE line
        END,
        ' '
    ) AS cells
FROM $lines AS lines
WHERE rowid >= $skip
