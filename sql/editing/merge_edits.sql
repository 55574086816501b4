-- The new edits, and the old ones that they do not override.
SELECT DISTINCT CAST(basket AS BIGINT) AS basket, CAST(item AS INTEGER) AS item, present
FROM $new AS new
UNION ALL
SELECT basket, item, present FROM $old AS old ANTI JOIN $new AS new USING (basket, item)
