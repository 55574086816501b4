-- The new fakes. The models take turns, those that were copied least before the others.
WITH uses AS (SELECT model AS basket, count(*) AS uses FROM $earlier AS earlier GROUP BY model),
queued AS (
    SELECT
        antecedent,
        basket,
        strikes,
        need,
        row_number() OVER (PARTITION BY antecedent ORDER BY coalesce(uses, 0), tie, basket) AS turn,
        count(*) OVER (PARTITION BY antecedent) AS models
    FROM $models AS models
    JOIN $needs AS needs USING (antecedent)
    LEFT JOIN uses USING (basket)
),
repeated AS (SELECT *, unnest(range(turn, need + 1, models)) AS number FROM queued)
SELECT $first - 1 + row_number() OVER (ORDER BY antecedent, number) AS basket, basket AS model, strikes
FROM repeated
