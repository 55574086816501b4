-- Each item's support, its mark, and the support's logarithm as a whole number, which adds up the
-- same in any order.
WITH counted AS (SELECT item, count(*) AS support FROM $facts AS facts GROUP BY item)
SELECT
    counted.item,
    support,
    CAST(floor(16 * ln(support)) AS BIGINT) AS weight,
    coalesce(marks.mark, 0) AS mark
FROM counted
LEFT JOIN $marks AS marks ON marks.item = counted.item
