-- Each edited or fake basket, and the real basket that it starts from.
SELECT DISTINCT basket, basket AS model FROM $edits AS edits ANTI JOIN $copies AS copies USING (basket)
UNION ALL
SELECT basket, model FROM $copies AS copies
