-- The lines with one of these items that no reader has yet.
SELECT basket, item
FROM $lines AS lines
ANTI JOIN $sent AS sent USING (basket, item)
WHERE item IN (SELECT unnest(CAST($items AS INTEGER[])))
