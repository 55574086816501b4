-- An entry of the answer that is no itemset with a count.
SELECT unreadable FROM $answer AS answer WHERE unreadable IS NOT NULL LIMIT 1
