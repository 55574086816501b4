-- name: lines
-- The lines of a plain UTF-8 file that are not empty, in order.
SELECT line
FROM read_csv(
    $path, columns = {'line': 'VARCHAR'}, auto_detect = false, header = false, delim = chr(10),
    quote = '', escape = '', compression = $compression, max_line_size = $longest,
    hive_partitioning = false
)
WHERE line IS NOT NULL

-- name: write_lines
-- A file of the lines, in order.
COPY (
    SELECT line FROM $lines AS lines ORDER BY row
) TO $path (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE $newline, COMPRESSION 'none')
