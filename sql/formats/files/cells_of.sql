-- Each row as text cells: its columns, then the items of its list if it has one.
SELECT list_concat(CAST([$cells] AS VARCHAR[]), $items) AS cells FROM $source AS source
