-- The rows with each missing cell filled, in the positions that have a filling.
SELECT
    row,
    list_transform(
        cells,
        lambda cell, position:
            if(trim(coalesce(cell, '')) IN ('', $missing), coalesce($fillings[position], cell), cell)
    ) AS cells
FROM $rows AS source
