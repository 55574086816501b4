-- The lines that have not been removed.
SELECT basket, item FROM $lines AS lines ANTI JOIN $edits AS edits USING (basket, item)
