-- Where a row is a basket, its number is the basket's key.
SELECT row AS basket, coalesce(id, CAST(row AS VARCHAR)) AS id FROM $identified AS identified
