-- name: split
-- Each row with blanks in place of the cells that list items, followed by those items.
SELECT
    row,
    list_concat(
        list_transform(cells, lambda cell, n: if(list_contains($unused, n), cell, '')),
        flatten(list_transform(
            list_filter(cells, lambda cell, n: cell IS NOT NULL AND NOT list_contains($unused, n)),
            lambda cell: regexp_split_to_array(regexp_replace(cell, $ends, '', 'g'), $joint)
        ))
    ) AS cells
FROM $source AS source

-- name: joined
-- Each basket as one cell.
SELECT row, [$opening || array_to_string(cells, $joint) || $closing] AS cells FROM $source AS source
