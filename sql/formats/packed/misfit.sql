-- A row whose cells would not come back from their text, if there is one.
SELECT row
FROM $rows AS source
WHERE cells IS NOT NULL AND string_split(concat_ws($separator, cells), $separator) IS DISTINCT FROM cells
LIMIT 1
