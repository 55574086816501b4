-- The items that stand most often in the edited baskets, each with a bit of its own.
WITH ranked AS (
    SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS bit
    FROM $after AS after
    GROUP BY item
)
SELECT item, CAST(1 AS BIGINT) << CAST(bit AS INTEGER) AS mark FROM ranked WHERE bit < $most
