-- The earlier edits that apply to this data. Where two releases disagree, the item stays out.
SELECT basket, item, bool_and(present) AS present
FROM $edits AS edits
WHERE basket < $far AND item IN (SELECT unnest(CAST($editable AS INTEGER[])))
GROUP BY basket, item
