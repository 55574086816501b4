-- Each person's new cells: the labels of the class that the person's seat was put in.
WITH classes AS (
    SELECT class, list_transform(list_sort(list((place, text))), lambda cell: cell[2]) AS labels
    FROM $choices AS choices
    JOIN $texts AS texts USING (label)
    GROUP BY class
)
SELECT person, labels
FROM $seats AS seats
JOIN $placed AS placed USING (seat)
JOIN classes USING (class)
