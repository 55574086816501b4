-- The lines of frequent items. From here on an item goes by its rank.
SELECT lines.basket, singles.rank AS item
FROM $lines AS lines
JOIN $singles AS singles ON singles.item = lines.item
