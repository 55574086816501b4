-- The lines of the fake baskets, by item key.
SELECT basket, item FROM $lines AS lines JOIN $items AS items USING (code)
