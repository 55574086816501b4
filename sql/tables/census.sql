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
-- The cells of all records as the serial numbers of their spellings.
WITH cells AS (
    SELECT record, generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling FROM $records AS records
)
SELECT record, CAST(cells.place AS INTEGER) AS place, serial
FROM cells
JOIN $spellings AS spellings
    ON spellings.place = cells.place AND spellings.spelling IS NOT DISTINCT FROM cells.spelling

-- name: row_people
-- Each row's person.
SELECT row, person FROM $members AS members ORDER BY row

-- name: relabel
-- The base's rows with the labels of their record's class. A cell that already reads so in the
-- counted rows stays as the base has it, so that what hiding deleted remains an edit of hiding's.
WITH classes AS (
    SELECT class, list_sort(list({'place': place, 'is_new': label >= 0, 'text': text})) AS labels
    FROM $cells AS cells
    LEFT JOIN $texts AS texts USING (label)
    GROUP BY class
),
changes AS (
    SELECT row, cells AS counted, min(row) OVER (PARTITION BY person, list_select(cells, $positions)) AS record
    FROM $members AS members
)
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position: CASE
            WHEN labels[$places[position]].is_new AND labels[$places[position]].text IS DISTINCT FROM counted[position]
                THEN labels[$places[position]].text
            ELSE cell
        END
    ) AS cells
FROM $rows AS base
LEFT JOIN changes USING (row)
LEFT JOIN $placed AS placed USING (record)
LEFT JOIN classes USING (class)
