-- name: extract_baskets
-- Baskets with their dummies turned back and their decoys gone.
WITH listed AS (
    SELECT row, generate_subscripts(cells, 1) AS position, unnest(cells) AS spelling
    FROM $rows AS extract
)
SELECT
    row_number() OVER (ORDER BY row) AS row,
    list(coalesce(item, spelling) ORDER BY position) AS cells
FROM listed
LEFT JOIN $dummies AS dummies ON lower(dummy) = lower(trim(spelling))
WHERE dummy IS NULL OR item IS NOT NULL
GROUP BY listed.row

-- name: extract_lines
-- Lines with each dummy turned into the rows that it stands for, and the decoys gone. Columns that
-- were added keep their values. Under an id that the release lacks, only the item turns back.
WITH turned AS (
    SELECT extract.row, extract.cells, dummies.item, swapped.cells AS original
    FROM $rows AS extract
    LEFT JOIN $dummies AS dummies ON lower(dummies.dummy) = lower(trim(extract.cells[$position]))
    LEFT JOIN $swapped_rows AS swapped
        ON swapped.dummy = dummies.dummy
        AND list_transform(list_select(swapped.cells, $released_ids), lambda part: trim(part))
            = list_transform(list_select(extract.cells, $ids), lambda part: trim(part))
    WHERE dummies.dummy IS NULL OR dummies.item IS NOT NULL
)
SELECT
    row_number() OVER (ORDER BY row, original) AS row,
    list_transform(
        cells,
        lambda cell, position: CASE
            WHEN original IS NOT NULL AND $sources[position] > 0 THEN original[$sources[position]]
            WHEN position = $position THEN coalesce(item, cell)
            ELSE cell
        END
    ) AS cells
FROM turned
