-- The pairs so far, and of the other baskets the n-th with a mark beside the n-th known one.
WITH own AS (
    SELECT basket, mark, row_number() OVER (PARTITION BY mark ORDER BY place) AS occurrence
    FROM $marked AS marked
    ANTI JOIN $pairs AS pairs USING (basket)
),
theirs AS (
    SELECT place, mark, row_number() OVER (PARTITION BY mark ORDER BY place) AS occurrence
    FROM $known AS known
    ANTI JOIN $pairs AS pairs USING (place)
)
SELECT basket, place FROM own JOIN theirs USING (mark, occurrence)
UNION ALL
SELECT basket, place FROM $pairs AS pairs
