-- The number of levels. No answer that is whole holds an itemset of 64 items.
SELECT least(coalesce(max(size), 1), 64) AS depth FROM $trie AS trie
