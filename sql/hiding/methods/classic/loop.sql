-- name: shortest (portable)
-- The shortest baskets go first.
SELECT DISTINCT basket, length AS cost FROM $supporters AS supporters

-- name: in_turn
-- Proposals: each exposed pattern's victim, from any basket that holds the pattern.
SELECT secret, basket, item, turn, cost
FROM $victims AS victims
JOIN $choices AS choices USING (secret, item)
JOIN $supporters AS supporters USING (secret)
JOIN $costs AS costs USING (basket)

-- name: choices
-- The items that may be a pattern's victim: never a locked one and, while there is another,
-- neither one of a protected pattern nor, if the right side is wanted, one of the antecedent.
SELECT secret, item, in_antecedent
FROM $members AS members
WHERE NOT locked
QUALIFY rank() OVER (
    PARTITION BY secret
    ORDER BY $right_side AND in_antecedent, list_contains(CAST($protected AS INTEGER[]), item)
) = 1

-- name: keep_lines
-- The lines that have not been removed.
SELECT basket, item FROM $lines AS lines ANTI JOIN $edits AS edits USING (basket, item)

-- name: pick
-- The next removals, one a basket, each with a row for every pattern whose counts it lowers.
-- A removal is made only if a pattern that proposed it is still exposed after those before it.
-- `hits` and `shrinks` are how far those have lowered its count and its antecedent's count.
WITH proposals AS (
    SELECT
        secret, basket, item,
        CAST(in_antecedent AS INTEGER) AS shrink,
        (turn, spared OR length = 1, cost, tie, item) AS priority
    FROM $proposals AS proposals
    JOIN $supporters AS supporters USING (secret, basket)
    JOIN $members AS members USING (secret, item)
),
queued AS (
    SELECT *, count(*) OVER so_far - 1 AS hits, sum(shrink) OVER so_far - shrink AS shrinks
    FROM proposals
    WINDOW so_far AS (PARTITION BY secret ORDER BY priority ROWS UNBOUNDED PRECEDING)
),
wanted AS MATERIALIZED (
    SELECT secret, basket, item, priority
    FROM queued
    ANTI JOIN $bounds AS bounds
        ON bounds.secret = queued.secret AND slack < hits * on_count - shrinks * on_antecedent
),
batch AS MATERIALIZED (
    SELECT basket, arg_min(item, priority) AS item, min(priority) AS rank
    FROM wanted
    GROUP BY basket
    ORDER BY rank
    LIMIT $batch
),
contents AS (
    SELECT basket, list(item) AS contents
    FROM $lines AS lines
    SEMI JOIN batch USING (basket)
    GROUP BY basket
),
effects AS MATERIALIZED (
    SELECT
        secret, basket, item, contents, rank,
        CAST(list_has_all(contents, sides.items) AS INTEGER) AS hit,
        CAST(in_antecedent AS INTEGER) AS shrink
    FROM batch
    JOIN contents USING (basket)
    JOIN $members AS members USING (item)
    JOIN $sides AS sides USING (secret)
    WHERE list_has_all(contents, sides.antecedent)
),
running AS (
    SELECT *, sum(hit) OVER so_far - hit AS hits, sum(shrink) OVER so_far - shrink AS shrinks
    FROM effects
    WINDOW so_far AS (PARTITION BY secret ORDER BY rank ROWS UNBOUNDED PRECEDING)
),
timely AS (
    SELECT secret, basket, item
    FROM running
    ANTI JOIN $bounds AS bounds
        ON bounds.secret = running.secret AND slack < hits * on_count - shrinks * on_antecedent
)
SELECT secret, basket, item, contents, hit, shrink
FROM effects
WHERE basket IN (SELECT basket FROM timely JOIN wanted USING (secret, basket, item))

-- name: keep_supporters
-- The baskets that hold a pattern after some removals, one a basket.
SELECT
    secret,
    basket,
    if(basket IN (SELECT basket FROM $moves AS moves), length - 1, length) AS length,
    tie,
    spared
FROM $supporters AS supporters
ANTI JOIN $moves AS moves USING (secret, basket)

-- name: shortlist (portable)
-- All that is held by the baskets that some pattern would turn to first, with room to spare.
WITH supporters AS (
    SELECT held.secret, held.basket, held.length, held.tie, shielded.basket IS NOT NULL AS spared
    FROM $supporters AS held
    LEFT JOIN (SELECT DISTINCT basket FROM $protected AS protected) AS shielded
        ON shielded.basket = held.basket
),
queues AS (
    SELECT
        supporters.basket,
        needs.need,
        row_number() OVER (
            PARTITION BY supporters.secret
            ORDER BY supporters.spared OR supporters.length = 1, costs.cost, supporters.tie
        ) AS place
    FROM supporters
    JOIN $needs AS needs ON needs.secret = supporters.secret
    JOIN $costs AS costs ON costs.basket = supporters.basket
)
SELECT secret, basket, length, tie, spared
FROM supporters
WHERE basket IN (SELECT basket FROM queues WHERE place <= 2 * need + $spare)

-- name: needs
-- The most removals that each pattern with a victim to choose may still take: 0 once it is hidden.
-- Removing an antecedent item lowers the confidence more slowly, and at 100% not at all.
WITH sides AS (SELECT secret, bool_or(in_antecedent) AS on_left FROM $choices AS choices GROUP BY secret)
SELECT
    secret,
    if(min(slack) >= 0, 1 + min(slack // nullif(on_count - if(on_left, on_antecedent, 0), 0)), 0) AS need
FROM sides
LEFT JOIN $bounds AS bounds USING (secret)
GROUP BY secret

-- name: open_choices
-- The possible victims of the patterns that are still exposed.
SELECT secret, item, in_antecedent
FROM $choices AS choices
WHERE secret IN (SELECT secret FROM $bounds AS bounds GROUP BY secret HAVING min(slack) >= 0)
