-- Packed rows with their cells.
SELECT row, $cells AS cells FROM $texts AS texts
