-- As many models as there are fakes to make, those that were copied least before the others. A
-- model has a row for each item that its copy must lose.
WITH uses AS (SELECT model, count(*) AS uses FROM $earlier AS earlier GROUP BY model),
queued AS (
    SELECT
        models.antecedent,
        models.basket,
        needs.need,
        row_number() OVER (
            PARTITION BY models.antecedent ORDER BY coalesce(uses.uses, 0), models.tie, models.basket
        ) AS turn
    FROM $models AS models
    JOIN $needs AS needs ON needs.antecedent = models.antecedent
    LEFT JOIN uses ON uses.model = models.basket
)
SELECT queued.antecedent, queued.basket, queued.need, queued.turn, spoilers.strike
FROM queued
LEFT JOIN $spoilers AS spoilers
    ON spoilers.antecedent = queued.antecedent AND spoilers.basket = queued.basket
WHERE queued.turn <= queued.need
