-- Rows with the source's columns, each in its own marks. A flag that was never set has no source.
SELECT
    row,
    list_transform(
        $sources,
        lambda source, position: CASE
            WHEN source BETWEEN 1 AND $ids THEN cells[source]
            WHEN cells[source] = '1' THEN CAST($present AS VARCHAR[])[position]
            ELSE CAST($absent AS VARCHAR[])[position]
        END
    ) AS cells
FROM $rows AS released
