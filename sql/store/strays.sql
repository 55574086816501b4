-- The number of a long table's rows that belong to no basket or name no item.
SELECT
    (SELECT count(*) FROM $rows AS source)
    - (SELECT count(*) FROM $mentions AS mentions WHERE role = 'item') AS strays
