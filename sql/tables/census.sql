-- name: row_records
-- Each row's cells at the given positions, where a row is a person.
SELECT row AS record, person, 1 AS repeats, list_select(cells, $positions) AS cells FROM $members AS members

-- name: person_records
-- Each person's distinct cells at the given positions, known by the first row that has them.
SELECT min(row) AS record, person, count(*) AS repeats, list_select(cells, $positions) AS cells
FROM $members AS members
GROUP BY ALL

-- name: keys
-- The records in the order that the arrays have.
SELECT record, person, repeats FROM $records AS records ORDER BY person, record

-- name: cells
-- Each cell as one number: its record, its place among `width`, and its spelling's among `most`.
WITH cells AS (
    SELECT record, generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling FROM $records AS records
)
SELECT (record * $width + cells.place - 1) * $most + serial AS cell
FROM cells
JOIN $spellings AS spellings
    ON spellings.place = cells.place AND spellings.spelling IS NOT DISTINCT FROM cells.spelling

-- name: row_people
-- Each row's person.
SELECT row, person FROM $members AS members ORDER BY row

-- name: lone_records
-- Rows that are each a record.
SELECT row, row AS record, cells FROM $members AS members

-- name: shared_records
-- Rows with the record that they repeat.
SELECT row, min(row) OVER (PARTITION BY person, list_select(cells, $positions)) AS record, cells
FROM $members AS members

-- name: relabel
-- Rows with the labels of their record's class. `picks` choose among a row's cells and its labels.
WITH classes AS (
    SELECT
        class,
        list_select(texts, [$labels]) AS labels,
        list_transform($places, lambda place, n: if([$labels][place] > 0, len($places) + place, n)) AS picks
    FROM $choices AS choices, (SELECT list(text ORDER BY label) AS texts FROM $texts AS texts)
)
SELECT row, list_select(cells || labels, picks) AS cells
FROM $rows AS source
JOIN $placed AS placed USING (record)
JOIN classes USING (class)

-- name: carry_over
-- The base's rows with the cells that were relabelled. What hiding deleted remains its own edit.
SELECT
    row,
    list_transform(
        base.cells,
        lambda cell, n: if(new.cells[n] IS DISTINCT FROM old.cells[n], new.cells[n], cell)
    ) AS cells
FROM $base AS base
LEFT JOIN $old AS old USING (row)
LEFT JOIN $new AS new USING (row)
