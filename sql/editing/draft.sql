-- name: tally
-- How much was edited. Categories and attributes follow the items and are not counted.
WITH real_edits AS (
    SELECT * FROM $edits AS edits
    WHERE basket NOT IN (SELECT basket FROM $copies AS copies)
        AND NOT list_contains(CAST($followers AS INTEGER[]), item)
),
touched AS (SELECT basket FROM $before AS before UNION SELECT basket FROM $copies AS copies)
SELECT
    count(*) FILTER (NOT present) - (SELECT count(*) FROM $moves AS moves) AS items_removed,
    count(*) FILTER (present) - (SELECT count(*) FROM $moves AS moves) AS items_added,
    (SELECT count(*) FROM $moves AS moves) AS lines_moved,
    count(DISTINCT basket) AS baskets_changed,
    (SELECT count(*) FROM $copies AS copies) AS baskets_added,
    (SELECT count(*) FROM touched ANTI JOIN $after AS after USING (basket)) AS baskets_emptied
FROM real_edits

-- name: unmoved_edits
-- The edits that no move explains. Where a line moved, categories and attributes are left out too:
-- they are worked out again from the lines.
WITH ends AS (SELECT item, unnest([donor, receiver]) AS basket FROM $moves AS moves)
SELECT basket, item, present
FROM $edits AS edits
ANTI JOIN ends USING (basket, item)
WHERE NOT (list_contains(CAST($followers AS INTEGER[]), item) AND basket IN (SELECT basket FROM ends))

-- name: current_facts (portable)
-- The fact table with the edited baskets swapped for their present lines.
SELECT basket, item
FROM $facts AS facts
ANTI JOIN $before AS edited ON edited.basket = facts.basket
UNION ALL
SELECT basket, item FROM $after AS edited

-- name: joined_moves
-- Each chain of moves as one move, from its first donor to its last receiver. A ring moves nothing.
WITH RECURSIVE chains AS (
    SELECT item, donor, receiver
    FROM $moves AS moves
    ANTI JOIN $moves AS earlier ON earlier.item = moves.item AND earlier.receiver = moves.donor
    UNION
    SELECT chains.item, chains.donor, later.receiver
    FROM chains
    JOIN $moves AS later ON later.item = chains.item AND later.donor = chains.receiver
)
SELECT CAST(item AS INTEGER) AS item, CAST(donor AS BIGINT) AS donor, CAST(receiver AS BIGINT) AS receiver
FROM chains
ANTI JOIN $moves AS later ON later.item = chains.item AND later.donor = chains.receiver

-- name: move_edits
-- Each move as a removal and an addition.
SELECT unnest([donor, receiver]) AS basket, item, unnest([false, true]) AS present FROM $moves AS moves

-- name: merge_edits
-- The new edits, and the old ones that they do not override.
SELECT DISTINCT CAST(basket AS BIGINT) AS basket, CAST(item AS INTEGER) AS item, present
FROM $new AS new
UNION ALL
SELECT basket, item, present FROM $old AS old ANTI JOIN $new AS new USING (basket, item)

-- name: basket_sources
-- Each edited or fake basket, and the real basket that it starts from.
SELECT DISTINCT basket, basket AS model FROM $edits AS edits ANTI JOIN $copies AS copies USING (basket)
UNION ALL
SELECT basket, model FROM $copies AS copies

-- name: start_lines (portable)
-- The lines that the listed baskets start from.
SELECT listed.basket, facts.item
FROM $facts AS facts
JOIN $of AS listed ON listed.model = facts.basket

-- name: edited_lines
-- Lines after their edits.
SELECT basket, item FROM $lines AS lines ANTI JOIN $edits AS edits USING (basket, item)
UNION ALL
SELECT basket, item FROM $edits AS edits WHERE present

-- name: follow_categories
-- Removing a category removes the items under it, and a basket holds the categories of what remains.
WITH struck AS (
    SELECT edits.basket, members.item
    FROM $edits AS edits
    JOIN $members AS members ON members.category = edits.item
    WHERE NOT edits.present
),
remaining AS (
    SELECT basket, item
    FROM $lines AS lines
    ANTI JOIN struck USING (basket, item)
    WHERE item NOT IN (SELECT category FROM $members AS members)
)
SELECT basket, item FROM remaining
UNION
SELECT basket, category FROM remaining JOIN $members AS members USING (item)

-- name: true_moves
-- The moves that no other edit has undone: the donor lost the item, and the receiver gained it.
WITH lost AS (SELECT basket, item FROM $before AS before EXCEPT SELECT basket, item FROM $after AS after),
gained AS (SELECT basket, item FROM $after AS after EXCEPT SELECT basket, item FROM $before AS before)
SELECT item, donor, receiver
FROM $moves AS moves
SEMI JOIN lost ON lost.basket = moves.donor AND lost.item = moves.item
SEMI JOIN gained ON gained.basket = moves.receiver AND gained.item = moves.item

-- name: line_changes
-- The edits that turn one set of lines into another.
SELECT basket, item, false AS present
FROM $before AS before ANTI JOIN $after AS after USING (basket, item)
UNION ALL
SELECT basket, item, true
FROM $after AS after ANTI JOIN $before AS before USING (basket, item)

-- name: real_lines
-- The lines of baskets that are not fake.
SELECT basket, item FROM $lines AS lines ANTI JOIN $copies AS copies USING (basket)

-- name: possible_moves (portable)
-- The moves whose donor holds the item and whose receiver lacks it.
SELECT moves.item, moves.donor, moves.receiver
FROM $moves AS moves
JOIN $facts AS given ON given.basket = moves.donor AND given.item = moves.item
ANTI JOIN $facts AS held ON held.basket = moves.receiver AND held.item = moves.item
