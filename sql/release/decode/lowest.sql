-- The lowest count in the answer.
SELECT min(count) AS lowest FROM $answer AS answer
