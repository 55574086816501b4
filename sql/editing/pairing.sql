-- name: as_they_are
-- The moves, without their cells.
SELECT item, donor, receiver FROM $moves AS moves

-- name: baskets
-- The donors and the receivers, each as its own model.
SELECT donor AS basket, donor AS model FROM $moves AS moves
UNION
SELECT receiver, receiver FROM $moves AS moves

-- name: levels
-- How high the lines that stay in each basket rank among those of their items, from -500 to 500.
-- Of the line's columns, that one is used in which the lines of a basket agree most.
WITH lines AS (
    SELECT source.basket, spellings.item, listed.position, trim(source.cells[listed.position]) AS value
    FROM $rows AS source
    JOIN $mentions AS mentions ON mentions.row = source.row AND mentions.role = 'item'
    JOIN $spellings AS spellings ON spellings.spelling = mentions.spelling
    CROSS JOIN unnest(CAST($positions AS INTEGER[])) AS listed(position)
),
ranked AS (
    SELECT
        basket, item, position,
        -- Whole numbers, so that their sums do not depend on the order of the rows.
        CAST(500 * (cume_dist() OVER rising + (rank() OVER rising - 1) / count(*) OVER peers - 1) AS BIGINT) AS height
    FROM lines
    WINDOW
        peers AS (PARTITION BY position, item),
        rising AS (
            PARTITION BY position, item
            ORDER BY TRY_CAST(replace(regexp_extract(value, '\d[\d.,]*'), ',', '.') AS DOUBLE), value
        )
),
sums AS (
    SELECT position, basket, count(*) AS lines, sum(height) AS total, sum(height * height) AS squares
    FROM ranked
    ANTI JOIN $moves AS moves ON moves.donor = ranked.basket AND moves.item = ranked.item
    GROUP BY position, basket
),
telling AS (
    SELECT position
    FROM sums
    GROUP BY position
    ORDER BY sum((total * total - squares) // lines) DESC, position
    LIMIT 1
)
SELECT basket, total / lines AS level FROM sums JOIN telling USING (position)

-- name: paired
-- Within each item and cell, the donor of the lowest level gives to the receiver of the lowest.
WITH ranked AS (
    SELECT
        item, cell, donor, receiver,
        row_number() OVER (PARTITION BY item, cell ORDER BY coalesce(giving.level, 0), turn) AS gives,
        row_number() OVER (PARTITION BY item, cell ORDER BY coalesce(taking.level, 0), turn) AS takes
    FROM $moves AS moves
    LEFT JOIN $levels AS giving ON giving.basket = moves.donor
    LEFT JOIN $levels AS taking ON taking.basket = moves.receiver
)
SELECT donors.item, donors.donor, receivers.receiver
FROM ranked AS donors
JOIN ranked AS receivers
    ON receivers.item = donors.item AND receivers.cell = donors.cell AND receivers.takes = donors.gives
