-- The overlay that adds a row for each dummy, with the other values of the row next to it. Where
-- rows have no order, a keyed one of the basket's rows lends them.
WITH lenders AS (
    SELECT
        places.*,
        coalesce(
            first(neighbours.row ORDER BY if(
                $ordered, CAST(place <> greatest(after, 1) AS VARCHAR), md5(sort_key || cells::VARCHAR)
            )) FILTER (neighbours.row IS NOT NULL),
            min(source.row)
        ) AS lender
    FROM $places AS places
    JOIN $rows AS source USING (basket)
    LEFT JOIN $neighbours AS neighbours USING (row)
    GROUP BY places.basket, dummy, after, sort_key
),
anchored AS (SELECT *, lender - CAST(after = 0 AS INTEGER) AS anchor FROM lenders)
SELECT
    $first_row + row_number() OVER (ORDER BY anchor, lender, sort_key) AS row,
    anchor,
    list_transform(cells, lambda cell, position: if(position = $position, dummy, cell)) AS cells
FROM anchored
JOIN $rows AS source ON source.row = lender
