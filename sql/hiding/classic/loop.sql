-- name: shortest (portable)
-- The shortest baskets go first.
SELECT DISTINCT basket, length AS cost FROM $supporters AS supporters

-- name: in_turn
-- Proposals: each exposed pattern's victim, from any basket that holds the pattern.
SELECT goal, basket, item, turn, cost
FROM $victims AS victims
JOIN $choices AS choices USING (goal, item)
JOIN $supporters AS supporters USING (goal)
JOIN $costs AS costs USING (basket)

-- name: choices
-- The items that may be a pattern's victim: never a locked one and, while there is another,
-- neither one of a protected pattern nor, if the right side is wanted, one of the antecedent.
SELECT goal, item, in_antecedent
FROM $members AS members
WHERE NOT locked
QUALIFY rank() OVER (
    PARTITION BY goal
    ORDER BY $right_side AND in_antecedent, list_contains(CAST($protected AS INTEGER[]), item)
) = 1

-- name: keep_lines
-- The lines that have not been removed.
SELECT basket, item FROM $lines AS lines ANTI JOIN $edits AS edits USING (basket, item)

-- name: pick
-- The next removals, one a basket, each with a row for every pattern whose counts it lowers.
-- A removal is made only if a pattern that proposed it is still exposed after those before it.
WITH proposals AS (
    SELECT
        goal, basket, item, surplus, excess,
        bottom - if(in_antecedent, top, 0) AS fall,
        (turn, spared OR length = 1, cost, tie, item) AS priority
    FROM $proposals AS proposals
    JOIN $supporters AS supporters USING (goal, basket)
    JOIN $members AS members USING (goal, item)
    JOIN $goals AS goals USING (goal)
),
wanted AS MATERIALIZED (
    SELECT goal, basket, item, priority
    FROM proposals
    WINDOW so_far AS (PARTITION BY goal ORDER BY priority ROWS UNBOUNDED PRECEDING)
    QUALIFY count(*) OVER so_far - 1 <= surplus AND sum(fall) OVER so_far - fall <= excess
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
        goal, basket, item, contents, rank, surplus, excess,
        CAST(list_has_all(contents, sides.items) AS INTEGER) AS hit,
        hit * bottom - if(in_antecedent, top, 0) AS fall
    FROM batch
    JOIN contents USING (basket)
    JOIN $members AS members USING (item)
    JOIN $sides AS sides USING (goal)
    JOIN $goals AS goals USING (goal)
    WHERE list_has_all(contents, sides.antecedent)
),
timely AS (
    SELECT goal, basket, item
    FROM effects
    WINDOW so_far AS (PARTITION BY goal ORDER BY rank ROWS UNBOUNDED PRECEDING)
    QUALIFY sum(hit) OVER so_far - hit <= surplus AND sum(fall) OVER so_far - fall <= excess
)
SELECT goal, basket, item, contents, hit, fall
FROM effects
WHERE basket IN (SELECT basket FROM timely JOIN wanted USING (goal, basket, item))

-- name: keep_supporters
-- The baskets that hold a pattern after some removals, one a basket.
SELECT
    goal,
    basket,
    if(basket IN (SELECT basket FROM $moves AS moves), length - 1, length) AS length,
    tie,
    spared
FROM $supporters AS supporters
ANTI JOIN $moves AS moves USING (goal, basket)

-- name: shortlist (portable)
-- All that is held by the baskets that some pattern would turn to first, with room to spare.
WITH supporters AS (
    SELECT held.goal, held.basket, held.length, held.tie, shielded.basket IS NOT NULL AS spared
    FROM $supporters AS held
    LEFT JOIN (SELECT DISTINCT basket FROM $protected AS protected) AS shielded
        ON shielded.basket = held.basket
),
queues AS (
    SELECT
        supporters.basket,
        needs.need,
        row_number() OVER (
            PARTITION BY supporters.goal
            ORDER BY supporters.spared OR supporters.length = 1, costs.cost, supporters.tie
        ) AS place
    FROM supporters
    JOIN $needs AS needs ON needs.goal = supporters.goal
    JOIN $costs AS costs ON costs.basket = supporters.basket
)
SELECT goal, basket, length, tie, spared
FROM supporters
WHERE basket IN (SELECT basket FROM queues WHERE place <= 2 * need + $spare)

-- name: needs
-- The most removals that each pattern with a victim to choose may still take: 0 once it is hidden.
-- Removing an antecedent item lowers the confidence more slowly, and at 100% not at all.
WITH sides AS (SELECT goal, bool_or(in_antecedent) AS on_left FROM $choices AS choices GROUP BY goal)
SELECT
    goal,
    if(
        surplus < 0 OR excess < 0,
        0,
        1 + least(surplus, excess // nullif(bottom - if(on_left, top, 0), 0))
    ) AS need
FROM $goals AS goals
JOIN sides USING (goal)

-- name: open_choices
-- The possible victims of the patterns that are still exposed.
SELECT goal, item, in_antecedent
FROM $choices AS choices
JOIN $goals AS goals USING (goal)
WHERE surplus >= 0 AND excess >= 0
