-- Rows that are baskets, each in its new place.
SELECT target AS row, target AS id, cells
FROM $rows AS source
JOIN $moves AS moves ON moves.origin = source.row
