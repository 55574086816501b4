-- For each kind, a keyed sample of the baskets with its first cue. Edited baskets are short, and
-- short ones are scarce, so these are sampled more densely.
WITH drawn AS (
    SELECT
        kinds.kind, victim_1, victim_2, cue_2, cue_3, rate, longest, telling.basket, telling.length,
        telling.tie, (telling.tie + kinds.kind * 618041) % 1000003 AS draw
    FROM $kinds AS kinds
    JOIN $telling AS telling ON telling.item = kinds.cue_1
)
SELECT kind, victim_1, victim_2, cue_2, cue_3, basket, length, draw, tie
FROM drawn
WHERE draw < CASE WHEN length <= longest THEN 8 * rate ELSE rate END
