-- name: sizes (portable)
-- How many real items each basket holds.
SELECT lines.basket, count(*) - count(uncounted.item) AS size
FROM $lines AS lines
LEFT JOIN $uncounted AS uncounted ON uncounted.item = lines.item
GROUP BY lines.basket

-- name: has_one_length (portable)
-- Whether all baskets are of one size.
SELECT min(size) = max(size) AS has_one_length FROM $sizes AS sizes

-- name: one_slice (portable)
-- All baskets as one slice.
SELECT basket, '' AS value FROM $sizes AS sizes

-- name: holders (portable)
-- The baskets that hold any item of a contrast. `sides` is 1 if they hold its left side, 2 if they
-- hold its right side, and 3 for both. `inside` counts their real items within the pattern.
WITH hits AS (
    SELECT
        members.contrast,
        lines.basket,
        sum(members.in_left) AS in_left,
        sum(members.in_right) AS in_right,
        sum(members.inside) AS inside
    FROM $lines AS lines
    JOIN $members AS members ON members.item = lines.item
    GROUP BY members.contrast, lines.basket
)
SELECT
    hits.contrast,
    hits.basket,
    CASE WHEN hits.in_left = contrasts.left_size THEN 1 ELSE 0 END
        + CASE WHEN hits.in_right = contrasts.right_size THEN 2 ELSE 0 END AS sides,
    CAST(hits.inside AS BIGINT) AS inside
FROM hits
JOIN $contrasts AS contrasts ON contrasts.contrast = hits.contrast

-- name: strata (portable)
-- The baskets of each judged slice, by the sides that they hold and their number of other items.
-- All of a slice's baskets are first counted as holding nothing, and then the holders are moved.
WITH sized AS (
    SELECT members.basket, members.value, coalesce(sizes.size, 0) AS size
    FROM $members AS members
    LEFT JOIN $sizes AS sizes ON sizes.basket = members.basket
),
everyone AS (SELECT value, size, count(*) AS baskets FROM sized GROUP BY value, size),
held AS (
    SELECT holders.contrast, sized.value, holders.sides, sized.size, holders.inside, count(*) AS baskets
    FROM $holders AS holders
    JOIN sized ON sized.basket = holders.basket
    GROUP BY holders.contrast, sized.value, holders.sides, sized.size, holders.inside
),
judged AS (
    SELECT contrast, value FROM held WHERE sides = 3 GROUP BY contrast, value HAVING sum(baskets) >= $least
    UNION
    SELECT contrast, '' AS value FROM $contrasts AS contrasts WHERE $least = 0
),
held_in_judged AS (
    SELECT held.* FROM held JOIN judged ON judged.contrast = held.contrast AND judged.value = held.value
),
parts AS (
    SELECT judged.contrast, judged.value, 0 AS sides, everyone.size AS others, everyone.baskets
    FROM judged
    JOIN everyone ON everyone.value = judged.value
    UNION ALL
    SELECT contrast, value, 0 AS sides, size AS others, -baskets AS baskets FROM held_in_judged
    UNION ALL
    SELECT contrast, value, sides, size - inside AS others, baskets FROM held_in_judged
)
SELECT contrast, value, sides, others, CAST(sum(baskets) AS BIGINT) AS baskets
FROM parts
GROUP BY contrast, value, sides, others

-- name: strata_by_masks (portable)
-- The same among all baskets, where the contrasts' items fit one word.
WITH masks AS (
    SELECT lines.basket, bit_or(marks.mark) AS mask
    FROM $lines AS lines
    JOIN $marks AS marks ON marks.item = lines.item
    GROUP BY lines.basket
),
kinds AS (
    SELECT coalesce(masks.mask, 0) AS mask, sizes.size, count(*) AS baskets
    FROM $sizes AS sizes
    LEFT JOIN masks ON masks.basket = sizes.basket
    GROUP BY 1, 2
),
held AS (
    SELECT
        contrasts.contrast,
        CASE WHEN (mask & on_left) = on_left THEN 1 ELSE 0 END
            + CASE WHEN (mask & on_right) = on_right THEN 2 ELSE 0 END AS sides,
        kinds.size - bit_count(mask & inside) AS others,
        kinds.baskets
    FROM kinds
    CROSS JOIN $contrasts AS contrasts
)
SELECT contrast, '' AS value, sides, others, CAST(sum(baskets) AS BIGINT) AS baskets
FROM held
GROUP BY contrast, sides, others

-- name: numbered
-- The strata in order, with each contrast's slices numbered from 0 throughout.
SELECT dense_rank() OVER (ORDER BY contrast, value) - 1 AS place, *
FROM $strata AS strata
ORDER BY place

-- name: sides
-- The two sides of each rule.
SELECT DISTINCT antecedent_keys, consequent_keys FROM $rules AS rules

-- name: with_evidence
-- The rules with their evidence.
SELECT * FROM $rules AS rules JOIN $found AS found USING (antecedent_keys, consequent_keys)
