-- name: item_cells
-- The cells that hold the listed lines.
SELECT basket, position, item
FROM $mentions AS mentions
JOIN $spellings AS spellings USING (spelling)
SEMI JOIN $lines AS lines USING (basket, item)
WHERE role = 'item' AND NOT list_contains(CAST($followers AS INTEGER[]), item)

-- name: near
-- For each item of a secret, the rows that hold the rest of the secret, and the `value` that they
-- have in the item's column. It is the item itself where the row `holds` the whole secret.
WITH held AS (
    SELECT number, basket, list(item) AS items
    FROM $facts AS facts
    JOIN $members AS members USING (item)
    GROUP BY number, basket, size
    HAVING count(*) >= size - 1
)
SELECT
    number, members.item, members.position, in_antecedent, held.basket,
    len(items) = size AS holds,
    if(holds, members.item, cells.item) AS value
FROM held
JOIN $members AS members USING (number)
LEFT JOIN $cells AS cells ON cells.basket = held.basket AND cells.position = members.position
WHERE len(items) = size OR NOT list_contains(items, members.item)

-- name: guesses
-- Each secret's possible victims, ranked. The best is not the likeliest value beside the rest of the
-- secret, and is the one that the method took most often.
WITH counted AS (
    SELECT number, item, position, value, count(*) AS rows, count(*) FILTER (NOT present) AS taken
    FROM $near AS near
    LEFT JOIN $edits AS edits USING (basket, item)
    GROUP BY ALL
),
judged AS (
    SELECT
        number, item,
        max(rows) FILTER (value = item) AS own,
        own = max(rows) AS is_likeliest,
        own / sum(rows) AS share,
        sum(taken) AS taken,
        list_contains(CAST($spared AS INTEGER[]), item) OR list_contains(CAST($quasi AS INTEGER[]), position)
            AS is_spared
    FROM counted
    WHERE NOT list_contains(CAST($locked AS INTEGER[]), item)
    GROUP BY number, item, position
)
SELECT
    number, item, is_likeliest, is_spared,
    row_number() OVER (PARTITION BY number ORDER BY is_spared, is_likeliest, taken DESC, share, item) AS choice
FROM judged

-- name: less_guessable
-- Edits that give back a victim which a recipient would guess, and take a better one from its row.
WITH swaps AS (
    SELECT near.basket, near.item, best.item AS better
    FROM $near AS near
    JOIN $edits AS edits ON edits.basket = near.basket AND edits.item = near.item AND NOT edits.present
    JOIN $guesses AS taken ON taken.number = near.number AND taken.item = near.item
    JOIN $guesses AS best ON best.number = near.number AND best.choice = 1
    WHERE holds AND taken.is_likeliest AND NOT (best.is_likeliest OR best.is_spared)
)
SELECT basket, item, bool_and(present) AS present
FROM (SELECT basket, unnest([item, better]) AS item, unnest([true, false]) AS present FROM swaps) AS both_ways
GROUP BY basket, item

-- name: decoys
-- Edits that blank other values in each victim's column, at the rate at which the victim is blanked
-- and at most so many times as often: in rows that hold the rest of its secret, and in the others.
-- The rate stops at a half, or a support could only fall once the whole column is blank. Beside
-- a blanked consequent the first kind raises the confidence again, so there its rate is half.
-- Rows are taken in a keyed order, so that asking again adds only what is still missing.
WITH removed AS (SELECT basket, item FROM $edits AS edits WHERE NOT present),
victims AS (
    SELECT
        item, position, bool_and(in_antecedent) AS in_antecedent,
        count(DISTINCT removed.basket) AS blanks,
        least(0.5, blanks / count(DISTINCT near.basket)) AS rate
    FROM $near AS near
    LEFT JOIN removed USING (basket, item)
    WHERE holds AND NOT list_contains(CAST($quasi AS INTEGER[]), position)
    GROUP BY item, position
    HAVING blanks > 0
),
alike AS (SELECT DISTINCT item, basket FROM $near AS near),
candidates AS (
    SELECT
        victims.item AS victim, blanks, cells.basket, cells.item, alike.basket IS NOT NULL AS is_alike,
        if(is_alike AND NOT in_antecedent, rate / 2, rate) AS rate,
        md5($salt || ids.id || ' ' || cells.position) AS draw
    FROM victims
    JOIN $cells AS cells ON cells.position = victims.position AND cells.item <> victims.item
    JOIN $ids AS ids ON ids.basket = cells.basket
    LEFT JOIN alike ON alike.item = victims.item AND alike.basket = cells.basket
    WHERE cells.basket NOT IN (SELECT basket FROM $near AS near WHERE holds)
        AND cells.basket NOT IN (SELECT unnest([donor, receiver]) FROM $moves AS moves)
        AND NOT list_contains(CAST($spared AS INTEGER[]), cells.item)
),
chosen AS (
    SELECT basket, item
    FROM candidates
    QUALIFY row_number() OVER (PARTITION BY victim, is_alike ORDER BY draw, basket)
        <= least($most * blanks, ceil(rate * count(*) OVER (PARTITION BY victim, is_alike)))
)
SELECT DISTINCT basket, item, false AS present FROM chosen ANTI JOIN removed USING (basket, item)

-- name: removed
-- The lines that edits remove.
SELECT basket, item FROM $edits AS edits WHERE NOT present

-- name: with_known_cells
-- The facts, a pseudo-item for each cell that is not blank, and one for each row without a blank.
WITH known AS (
    SELECT basket, position
    FROM (SELECT row AS basket, position, blanks, cells[position] AS cell FROM $rows AS source, $columns AS columns) AS cells
    ANTI JOIN $removed AS removed USING (basket, position)
    ANTI JOIN $decoys AS decoys USING (basket, position)
    WHERE NOT list_contains(blanks, trim(coalesce(cell, '')))
)
SELECT basket, item FROM $facts AS facts
UNION ALL
SELECT basket, -position FROM known
UNION ALL
SELECT basket, CAST($complete AS INTEGER)
FROM known
GROUP BY basket
HAVING count(*) = (SELECT count(*) FROM $columns AS columns)

-- name: within
-- The real items of the rows that hold all these pseudo-items.
WITH scoped AS (
    SELECT basket
    FROM $facts AS facts
    GROUP BY basket
    HAVING count(*) FILTER (list_contains(CAST($scope AS INTEGER[]), item)) = len($scope)
)
SELECT basket, item FROM $facts AS facts SEMI JOIN scoped USING (basket) WHERE item > 0

-- name: further_blanks
-- Edits that take each exposed secret's victim from as many of its rows as it needs. All secrets
-- take rows in the same keyed order, and a row gets one blank at a time.
WITH holding AS (
    SELECT number, victim, need, basket
    FROM (SELECT *, unnest(items) AS item FROM $wanted AS wanted) AS members
    JOIN $facts AS facts USING (item)
    GROUP BY number, victim, need, basket
    HAVING count(*) = len(any_value(items))
),
chosen AS (
    SELECT number, victim, basket
    FROM holding
    JOIN $ids AS ids USING (basket)
    QUALIFY row_number() OVER (PARTITION BY number ORDER BY md5($salt || ids.id), basket) <= need
)
SELECT basket, arg_min(victim, number) AS item, false AS present FROM chosen GROUP BY basket

-- name: guessable
-- The secrets that lost an item which is the likeliest value of its cell.
SELECT DISTINCT number
FROM $near AS near
JOIN $guesses AS guesses USING (number, item)
JOIN $edits AS edits USING (basket, item)
WHERE holds AND is_likeliest AND NOT present
ORDER BY number
