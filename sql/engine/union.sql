-- The rows of two tables that have the same columns.
SELECT * FROM $first AS upper_part
UNION ALL
SELECT * FROM $second AS lower_part
