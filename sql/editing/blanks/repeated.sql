-- The overlay that puts each of these rows in its own place.
SELECT row, row AS anchor, cells FROM $rows AS source
