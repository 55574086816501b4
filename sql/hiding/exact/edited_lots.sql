-- Removals by lot, where each lot is one basket.
SELECT lots.lot, CAST(edits.item AS BIGINT) AS item
FROM $edits AS edits
JOIN $lots AS lots USING (basket)
