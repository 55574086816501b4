-- A file of the opening lines, then the rows' lines in order.
COPY (
    WITH everything AS (
        SELECT unnest(range(-len($opening), 0)) AS row, unnest(CAST($opening AS VARCHAR[])) AS line
        UNION ALL
        SELECT row, line FROM $lines AS lines
    )
    SELECT line FROM everything ORDER BY row
) TO $path (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE $newline, COMPRESSION 'none')
