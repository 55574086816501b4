-- Bitmaps of the lots that an item may be taken from. Each set bit is a numbered move.
WITH candidates AS (
    SELECT unnest(named.victims) AS item, holders.block, holders.word
    FROM $named AS named
    JOIN $holders AS holders USING (number)
    UNION ALL
    SELECT item, block, word
    FROM $bitmaps AS bitmaps
    WHERE item IN (SELECT unnest(CAST($bystanders AS INTEGER[])))
),
merged AS (SELECT item, block, bit_or(word) AS word FROM candidates GROUP BY item, block)
SELECT
    CAST(item AS BIGINT) AS item,
    block,
    word,
    CAST(sum(bit_count(word)) OVER (ORDER BY item, block) - bit_count(word) AS BIGINT) AS first_move
FROM merged
