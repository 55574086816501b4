-- The last rows.
SELECT row, cells FROM $source AS source ORDER BY row DESC LIMIT $most
