-- name: first_open
-- The exposed rule that is served next.
SELECT secret
FROM $needs AS needs
JOIN $sides AS sides USING (secret)
ORDER BY len(antecedent) DESC, secret
LIMIT 1

-- name: without_categories
-- The additions to write down. A category follows its items by itself.
SELECT basket, item, present
FROM $edits AS edits
WHERE NOT list_contains(CAST($categories AS INTEGER[]), item)

-- name: pick
-- The next additions, each with a row for every pattern whose counts it raises.
-- Rules with long antecedents are served first, since these may complete the shorter rules.
-- The rules of one round each get their own share of the baskets, a `lane`.
WITH served AS (
    SELECT
        secret, need, addable, antecedent, consequent,
        row_number() OVER (ORDER BY len(antecedent) DESC, secret) - 1 AS lane
    FROM $needs AS needs
    JOIN $additions AS additions USING (secret)
    JOIN $sides AS sides USING (secret)
    QUALIFY lane < $lanes
),
offers AS MATERIALIZED (
    SELECT
        basket, need, tie, contents,
        secret AS owner,
        list_filter(addable, lambda item: NOT list_contains(contents, item)) AS added,
        contents || added AS grown
    FROM $baskets AS baskets
    JOIN served ON lane = tie % $lanes
    WHERE NOT list_has_all(contents, antecedent)
        AND list_has_all(grown, antecedent)
        AND NOT list_has_all(grown, consequent)
    QUALIFY row_number() OVER (PARTITION BY secret ORDER BY len(contents), tie) <= $reach * need + $spare
),
new_lines AS (SELECT basket, unnest(added) AS item FROM offers),
effects AS MATERIALIZED (
    SELECT
        secret,
        basket,
        list_has_all(grown, sides.items) AS completes,
        NOT list_has_all(contents, sides.antecedent) AS widens
    FROM (SELECT DISTINCT secret, basket FROM new_lines JOIN $members AS members USING (item))
    JOIN offers USING (basket)
    JOIN $sides AS sides USING (secret)
    WHERE list_has_all(grown, sides.antecedent)
),
-- An addition must not undo a removal, nor complete a pattern that additions cannot hide again.
barred AS (
    SELECT basket FROM new_lines JOIN $earlier AS earlier USING (basket, item) WHERE NOT present
    UNION ALL
    SELECT basket FROM effects ANTI JOIN $additions AS additions USING (secret) WHERE completes
),
chosen AS (
    SELECT basket, added
    FROM offers
    ANTI JOIN barred USING (basket)
    QUALIFY row_number() OVER (
        PARTITION BY owner
        ORDER BY basket IN (SELECT basket FROM effects WHERE completes), len(contents), tie
    ) <= need
)
SELECT
    secret,
    basket,
    added,
    -CAST(completes AS INTEGER) AS hit,
    -CAST(widens AS INTEGER) AS shrink
FROM effects
JOIN chosen USING (basket)

-- name: added_lines
-- The lines that some additions make.
SELECT basket, unnest(added) AS item FROM $moves AS moves

-- name: grow_baskets
-- The pool's baskets after some additions.
SELECT basket, tie, contents || coalesce(added, []) AS contents
FROM $baskets AS baskets
LEFT JOIN (SELECT DISTINCT basket, added FROM $moves AS moves) AS additions USING (basket)

-- name: pool (portable)
-- The shortest real baskets that may be edited. Only some layouts have empty ones.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket)
SELECT
    ids.basket,
    coalesce(lengths.length, 0) AS length,
    $tie AS tie
FROM $ids AS ids
LEFT JOIN lengths ON lengths.basket = ids.basket
WHERE coalesce(lengths.length, 0) >= $shortest
    AND NOT EXISTS (SELECT 1 FROM $frozen AS frozen WHERE frozen.basket = ids.basket)
ORDER BY 2, 3
LIMIT $size

-- name: contents
-- The pool's baskets as they are with the additions so far.
WITH contents AS (
    SELECT basket, list(item) AS contents
    FROM (SELECT basket, item FROM $lines AS lines UNION ALL SELECT basket, item FROM $edits AS edits)
    GROUP BY basket
)
SELECT basket, tie, coalesce(contents, []) AS contents
FROM $pool AS pool
LEFT JOIN contents USING (basket)

-- name: needs
-- The baskets that must gain each exposed rule's antecedent for its confidence to fall short.
SELECT secret, min(slack // nullif(on_antecedent, 0)) + 1 AS need
FROM $bounds AS bounds
GROUP BY secret
HAVING min(slack) >= 0
