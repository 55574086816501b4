-- Changed baskets, packed tightly: as they were in the even blocks, as they are in the odd ones.
WITH both_states AS (
    SELECT basket, item, 0 AS state FROM $before AS before
    UNION ALL
    SELECT basket, item, 1 FROM $after AS after
),
packed AS (SELECT dense_rank() OVER (ORDER BY basket) - 1 AS place, item, state FROM both_states)
SELECT (2 * (place // 63) + state) * 63 + place % 63 AS basket, item FROM packed
