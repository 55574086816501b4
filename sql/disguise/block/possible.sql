-- The lines that there would be if each blocked cell held the listed items of its column.
SELECT basket, item FROM $facts AS facts
UNION ALL
SELECT basket, item FROM $blocked AS blocked JOIN $columns AS columns USING (position)
