-- The lines of baskets that are not fake.
SELECT basket, item FROM $lines AS lines ANTI JOIN $copies AS copies USING (basket)
