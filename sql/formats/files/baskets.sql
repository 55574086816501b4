-- Each row's filled cells. A row may be left with none.
SELECT row, coalesce(list_filter($cells, lambda cell: $filled), []) AS cells FROM $source AS source
