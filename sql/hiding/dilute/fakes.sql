-- The new fakes. The shortlisted models take turns.
WITH queued AS (
    SELECT
        antecedent,
        basket,
        need,
        turn,
        list_distinct(list(strike)) AS strikes,
        count(*) OVER (PARTITION BY antecedent) AS models
    FROM $shortlist AS shortlist
    GROUP BY antecedent, basket, need, turn
),
repeated AS (SELECT *, unnest(range(turn, need + 1, models)) AS number FROM queued)
SELECT $first - 1 + row_number() OVER (ORDER BY antecedent, number) AS basket, basket AS model, strikes
FROM repeated
