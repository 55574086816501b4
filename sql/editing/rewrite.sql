-- name: number_copies
-- Real rows as they are. Copied rows get numbers of their own, and an id that tells them apart
-- until an encoding gives all baskets other ids.
SELECT row, basket, cells FROM $rows AS source WHERE basket < $first_fake
UNION ALL
SELECT
    $first_fake + row_number() OVER (ORDER BY basket, row) - 1,
    basket,
    list_transform(cells, lambda cell, position: if(position = $id_position, fake_ids.id, cell))
FROM $rows AS source
JOIN $fake_ids AS fake_ids USING (basket)

-- name: victims
-- Every cell that names a removed item, under any of its spellings.
SELECT mentions.row, mentions.basket, mentions.position, edits.item, mentions.spelling
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)
JOIN $edits AS edits ON edits.basket = mentions.basket AND edits.item = spellings.item
WHERE NOT edits.present
    AND mentions.role = 'item'
    AND NOT list_contains(CAST($categories AS INTEGER[]), edits.item)

-- name: additions
-- The added items, each in its usual spelling.
SELECT edits.basket, first(trim(spelling) ORDER BY trim(spelling) <> label, spelling) AS spelling
FROM $edits AS edits
JOIN $spellings AS spellings USING (item)
JOIN $items AS items USING (item)
WHERE present AND role = 'item'
GROUP BY edits.basket, item

-- name: deletions
-- Victims, to be deleted.
SELECT row, basket, position, CAST(NULL AS VARCHAR) AS value FROM $victims AS victims

-- name: aligned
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

-- name: changed_baskets
-- The baskets in which anything is written.
SELECT basket FROM $cells AS cells UNION SELECT basket FROM $additions AS additions

-- name: rewrite_baskets
-- The overlay for a basket file. An added item goes where it would stand if the basket is sorted.
WITH listed AS (
    SELECT row, basket, generate_subscripts(cells, 1) AS position, unnest(cells) AS spelling
    FROM $rows AS source
),
changed AS (
    SELECT row, position, if(changes.row IS NULL, spelling, changes.value) AS spelling
    FROM listed
    LEFT JOIN $cells AS changes USING (row, position)
),
added AS (
    SELECT
        listed.row,
        0.5 + count(*) FILTER (
            coalesce(
                TRY_CAST(listed.spelling AS DOUBLE) < TRY_CAST(additions.spelling AS DOUBLE),
                trim(listed.spelling) < additions.spelling
            )
        ) AS position,
        additions.spelling
    FROM $additions AS additions
    JOIN listed USING (basket)
    GROUP BY listed.row, additions.spelling
),
gathered AS (
    SELECT
        row,
        list(spelling ORDER BY position, TRY_CAST(spelling AS DOUBLE), spelling)
            FILTER (spelling IS NOT NULL) AS cells
    FROM (SELECT * FROM changed UNION ALL SELECT * FROM added) AS spellings
    GROUP BY row
)
-- A space before the first item would show that another once stood there.
SELECT
    row,
    row AS anchor,
    list_transform(cells, lambda cell, position: if(position = 1, ltrim(cell), cell)) AS cells
FROM gathered

-- name: rewrite_lines
-- The overlay for a long table. A deleted item takes its row with it. An added item borrows the
-- other values of one of its basket's rows, and follows that row.
WITH written AS (
    SELECT source.row, source.row AS anchor, source.cells, changes.value,
        changes.row IS NOT NULL AS changed
    FROM $rows AS source
    LEFT JOIN $cells AS changes USING (row)
    WHERE changes.row IS NOT NULL OR source.row >= $first_fake
),
neighbours AS (
    SELECT source.row, source.cells, additions.spelling
    FROM $additions AS additions
    JOIN $rows AS source USING (basket)
    QUALIFY row_number() OVER (
        PARTITION BY additions.basket, additions.spelling
        ORDER BY md5(additions.spelling || CAST(source.cells AS VARCHAR)), source.row
    ) = 1
),
added AS (
    SELECT 2 * $first_fake + row_number() OVER (ORDER BY row, spelling), row, cells, spelling, true
    FROM neighbours
)
SELECT
    row,
    anchor,
    CASE
        WHEN NOT changed THEN cells
        WHEN value IS NOT NULL
        THEN list_transform(cells, lambda cell, position: if(position = $position, value, cell))
    END AS cells
FROM (SELECT * FROM written UNION ALL SELECT * FROM added) AS lines

-- name: rewrite_cells
-- The overlay for flags and tables. A deleted item leaves its column's mark for absence.
WITH writes AS (
    SELECT basket, position, coalesce(changes.value, marks.absent) AS value
    FROM $cells AS changes
    JOIN $marks AS marks USING (position)
    UNION ALL
    SELECT basket, position, marks.present
    FROM $additions AS additions
    JOIN $marks AS marks ON trim(marks.name) = additions.spelling
),
by_basket AS (
    SELECT basket, list(position) AS positions, list(value) AS new_values FROM writes GROUP BY basket
)
SELECT
    row,
    row AS anchor,
    list_transform(
        cells,
        lambda cell, position:
            if(list_contains(positions, position), new_values[list_position(positions, position)], cell)
    ) AS cells
FROM $rows AS source
LEFT JOIN by_basket USING (basket)
