-- name: ids
-- The spellings that are ids. Spaces around an id and a closing .0 are no part of its `core`.
-- A whole number that the column's type holds has a `place` among those of its sign.
WITH trimmed AS (
    SELECT spelling AS id, regexp_replace(trim(spelling), '^(-?(?:0|[1-9][0-9]*))[.]0+$', '\1') AS core
    FROM $spellings AS spellings
    WHERE NOT list_contains($missing, trim(spelling))
),
numbered AS (
    SELECT *, CASE WHEN regexp_full_match(core, '0|-?[1-9][0-9]{0,19}') THEN CAST(core AS HUGEINT) END AS number
    FROM trimmed
),
placed AS (SELECT *, if(number < 0, -1 - number, number) AS place FROM numbered)
SELECT
    id,
    core,
    number < 0 AS is_negative,
    CASE WHEN place < $limit THEN CAST(place AS UBIGINT) END AS place
FROM placed

-- name: first_text
-- An id that is no whole number.
SELECT min(id) AS id FROM $ids AS ids WHERE place IS NULL

-- name: places
-- The whole numbers of one sign.
SELECT DISTINCT place FROM $ids AS ids WHERE is_negative = $is_negative AND place IS NOT NULL

-- name: pseudonyms
-- Each id with its core replaced: a number by its image, and any other by a keyed hash.
WITH hashed AS (
    SELECT ids.*, CAST(images.image AS HUGEINT) AS image, sha256($secret || core) AS hash
    FROM $ids AS ids
    LEFT JOIN $images AS images USING (is_negative, place)
),
cores AS (
    SELECT
        id,
        core,
        strpos(id, core) AS start,
        CASE
            WHEN image IS NOT NULL THEN CAST(if(is_negative, -1 - image, image) AS VARCHAR)
            WHEN regexp_full_match(core, '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}')
                THEN CAST(CAST(hash[:32] AS UUID) AS VARCHAR)
            -- The letter keeps a reader from taking 12e45 for a number.
            ELSE 'p' || hash[:20]
        END AS new_core
    FROM hashed
)
SELECT
    $column AS column_name,
    id,
    left(id, start - 1) || new_core || substr(id, start + length(core)) AS pseudonym
FROM cores
ORDER BY id

-- name: replacements
-- What takes the place of each value of one column, on the way out or back.
SELECT if($backwards, pseudonym, id) AS spelling, if($backwards, id, pseudonym) AS replacement
FROM $pseudonyms AS pseudonyms
WHERE column_name = $column

-- name: replaced (portable)
-- The rows with one column's values replaced. A missing value stays.
SELECT
    source.row,
    list_transform(
        source.cells,
        lambda cell, place: CASE WHEN place = $position THEN coalesce(known.replacement, cell) ELSE cell END
    ) AS cells
FROM $rows AS source
LEFT JOIN $replacements AS known ON known.spelling = source.cells[$position]
ORDER BY source.row
