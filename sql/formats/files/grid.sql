-- name: head
-- The first rows, to judge the layout by.
SELECT cells FROM $source AS source WHERE row <= $most ORDER BY row

-- name: among
-- The listed rows.
SELECT row, cells FROM $source AS source SEMI JOIN $listed AS listed USING (row)

-- name: others
-- The rows that are not listed, numbered from 1.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $source AS source ANTI JOIN $listed AS listed USING (row)

-- name: after
-- The rows below the title or the header, numbered from 1.
SELECT row - $skip AS row, cells FROM $source AS source WHERE row > $skip

-- name: filled
-- Whether `cell` holds more than white space. Most cells are settled by their first character.
CASE
    WHEN ascii(cell) BETWEEN 33 AND 126 THEN true
    WHEN cell IS NULL OR cell = '' THEN false
    ELSE regexp_matches(cell, $visible)
END

-- name: gaps
-- Whether a row's number is missing, or a row has no cells. A packed one is then an empty text.
SELECT count(*) FILTER (len(cells) > 0) < coalesce(max(row), 0) AS gaps FROM $source AS source

-- name: renumbered
-- The rows that have cells, numbered 1, 2, 3 ... in their order.
SELECT row_number() OVER (ORDER BY row) AS row, cells FROM $source AS source WHERE len(cells) > 0

-- name: not_blank
-- The rows that have a filled cell.
SELECT row, cells
FROM $source AS source
WHERE CASE
    WHEN ascii(cells[1]) BETWEEN 33 AND 126 THEN true
    ELSE len(list_filter(cells, lambda cell: $filled)) > 0
END

-- name: batch
-- The elements of a JSON array, in order. As a constant it would be parsed slowly, while planning.
SELECT unnest(from_json(batch, $shape)) AS $name FROM (SELECT $batch AS batch) AS given

-- name: in_order
-- A stored table of cells, numbered as it was filled.
SELECT rowid + 1 AS row, cells FROM $source AS source
