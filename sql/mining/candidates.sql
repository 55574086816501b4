-- An itemset may be extended by a later sibling's item, if their two last items are frequent together.
SELECT elder.itemset AS parent, younger.rank AS item
FROM $level AS elder
JOIN $level AS younger ON younger.parent = elder.parent AND younger.rank > elder.rank
SEMI JOIN $pairs AS pairs ON pairs.parent = elder.rank AND pairs.item = younger.rank
