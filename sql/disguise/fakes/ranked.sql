-- The lines, with each item as its rank by falling support, from 0.
WITH items AS (SELECT unnest($items) AS item, CAST(unnest(range(len($items))) AS INTEGER) AS rank)
SELECT basket, rank FROM $facts AS facts JOIN items USING (item)
