-- name: kept
-- The earlier edits that apply to this data. Where two releases disagree, the item stays out.
SELECT basket, item, bool_and(present) AS present
FROM $edits AS edits
WHERE basket < $far AND item IN (SELECT unnest(CAST($editable AS INTEGER[])))
GROUP BY basket, item

-- name: moves
-- The earlier moves whose donor and receiver are both in this data.
SELECT DISTINCT donors.item, donors.basket AS donor, receivers.basket AS receiver
FROM $edits AS donors
JOIN $edits AS receivers ON receivers.move = donors.move AND receivers.item = donors.item
WHERE receivers.present AND NOT donors.present AND greatest(donors.basket, receivers.basket) < $far
QUALIFY receiver = min(receiver) OVER (PARTITION BY donors.item, donor)
    AND donor = min(donor) OVER (PARTITION BY donors.item, receiver)

-- name: split
-- The halves of earlier moves between a basket of this data and one that it lacks.
SELECT DISTINCT basket, item, present, move
FROM $edits AS edits
ANTI JOIN (SELECT item, unnest([donor, receiver]) AS basket FROM $moves AS moves) AS whole
    USING (basket, item)
WHERE move IS NOT NULL AND basket < $far

-- name: arriving
-- The items that were moved into baskets of this data, and that it does not know.
SELECT DISTINCT item FROM $edits AS edits WHERE present AND move IS NOT NULL AND basket < $far AND item > $known

-- name: out_of_cell (portable)
-- The first cell in which some edits remove or add a line, or from which they move one.
WITH broken AS (
    SELECT cells.cell, edits.item
    FROM $edits AS edits
    JOIN $cells AS cells ON cells.basket = edits.basket
    WHERE edits.item NOT IN (SELECT item FROM $followers AS followers)
    UNION ALL
    SELECT donors.cell, moves.item
    FROM $moves AS moves
    JOIN $cells AS donors ON donors.basket = moves.donor
    JOIN $cells AS receivers ON receivers.basket = moves.receiver
    WHERE donors.cell <> receivers.cell
)
SELECT cell, item FROM broken ORDER BY cell, item LIMIT 1

-- name: no_rows
-- An overlay that changes nothing.
SELECT CAST(0 AS BIGINT) AS row, CAST(0 AS BIGINT) AS anchor, CAST([] AS VARCHAR[]) AS cells WHERE false

-- name: sent_rows
-- The overlay that gives a table's rows the cells that were sent, if they are the same rows still.
SELECT own.row, own.row AS anchor, list_select(sent.cells, $sent_positions) AS cells
FROM $sent AS sent
JOIN $theirs AS theirs ON theirs.row = sent.row
JOIN $places AS places ON places.basket = sent.row
JOIN $own AS own ON own.row = places.place
WHERE list_select(theirs.cells, $their_positions) IS NOT DISTINCT FROM list_select(own.cells, $own_positions)
    AND own.row IN (SELECT basket FROM $edits AS edits WHERE move IS NOT NULL)

-- name: in_other_rows
-- The edits outside the rows of an overlay.
SELECT * FROM $edits AS edits WHERE basket NOT IN (SELECT row FROM $rows AS laid)

-- name: in_sent_order
-- A basket file's overlay. A basket that was sent with the same items is written as it was then.
WITH same AS (
    SELECT places.place AS row, sent.cells
    FROM $sent AS sent
    JOIN $places AS places ON places.basket = sent.row
)
SELECT written.row, written.anchor, coalesce(same.cells, written.cells) AS cells
FROM $written AS written
LEFT JOIN same
    ON same.row = written.row
    AND list_sort(list_transform(same.cells, lambda cell: trim(cell)))
        = list_sort(list_transform(written.cells, lambda cell: trim(cell)))

-- name: rows_from
-- The rows of an overlay from a number on.
SELECT row, cells FROM $rows AS laid WHERE row >= $first

-- name: ids
-- The ids of the edited baskets.
SELECT DISTINCT basket, id FROM $edits AS edits

-- name: firsts
-- Each basket's first row, numbered among the rows that count.
WITH numbered AS (
    SELECT basket, row_number() OVER (ORDER BY row) AS number
    FROM $located AS located
    SEMI JOIN $counted AS counted USING (row)
)
SELECT basket, min(number) AS first FROM numbered GROUP BY basket

-- name: with_sent_lines
-- A long table's overlay, with the sent rows in place of the lines that stand for split moves. Each
-- takes the columns of a line from the sent row, by `sources`, and lies as far into its basket.
WITH starts AS (SELECT basket, min(row) AS first FROM $own AS own GROUP BY basket),
added AS (
    SELECT written.*, split.item, split.move, starts.first
    FROM $written AS written
    JOIN $own AS own ON own.row = written.anchor
    JOIN starts USING (basket)
    JOIN $spellings AS spellings ON trim(spellings.spelling) = trim(written.cells[$item])
    JOIN $split AS split ON split.basket = own.basket AND split.item = spellings.item AND split.present
    WHERE written.row >= $added AND written.row < $added + $step
    QUALIFY row_number() OVER (PARTITION BY written.row ORDER BY split.move) = 1
),
arrived AS (
    SELECT sent.row, sent.cells, sent.anchor - firsts.first AS depth, edits.move
    FROM $mentions AS mentions
    JOIN $sent AS sent USING (row)
    JOIN $spellings AS spellings USING (spelling)
    JOIN $edits AS edits ON edits.basket = mentions.basket AND edits.item = spellings.item
    LEFT JOIN $firsts AS firsts ON firsts.basket = mentions.basket
    WHERE edits.present AND mentions.role = 'item'
),
paired AS (
    SELECT
        added.row AS replaced,
        arrived.row AS turn,
        least(greatest(coalesce(added.first + depth, added.anchor), 0), greatest($last, added.anchor)) AS anchor,
        list_transform(
            added.cells,
            lambda cell, position: if($sources[position] = 0, cell, arrived.cells[$sources[position]])
        ) AS cells
    FROM added
    JOIN arrived USING (move)
)
SELECT row, anchor, cells FROM $written AS written WHERE row NOT IN (SELECT replaced FROM paired)
UNION ALL
SELECT (SELECT greatest($repeated, max(row)) FROM $written AS written) + row_number() OVER (ORDER BY turn), anchor, cells
FROM paired

-- name: in_sent_turn
-- The overlay, in which moved lines that follow the same row of a basket have the order they were
-- sent in. They only exchange their numbers.
WITH turns AS (
    SELECT list_select(cells, $sent_ids) AS id, cells[$sent_item] AS item, min(row) AS turn
    FROM $sent AS sent
    GROUP BY ALL
),
arrivals AS (
    SELECT *, list_select(cells, $ids) AS id, cells[$item] AS item FROM $written AS written WHERE row >= $moved
)
SELECT row, anchor, cells FROM $written AS written WHERE row < $moved
UNION ALL
SELECT
    list_sort(list(row) OVER gap)[row_number() OVER (PARTITION BY anchor, id ORDER BY turn, row)],
    anchor,
    cells
FROM arrivals
LEFT JOIN turns USING (id, item)
WINDOW gap AS (PARTITION BY anchor, id)
