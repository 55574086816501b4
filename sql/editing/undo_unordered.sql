-- The source's rows in no order: the released ones without those written, and with the originals.
WITH untouched AS (
    SELECT cells FROM $rows AS released
    EXCEPT ALL
    SELECT cells FROM $additions AS additions
),
restored AS (
    SELECT cells FROM untouched
    UNION ALL
    SELECT cells FROM $originals AS originals
)
SELECT row_number() OVER () AS row, cells FROM restored
