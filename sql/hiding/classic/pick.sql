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
