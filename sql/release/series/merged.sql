-- What a reader of several copies has: each line that is in any of them.
SELECT DISTINCT basket, item FROM $lines AS lines
