-- The base's rows, then fake rows that fill each small class: its own cells at the given
-- positions, and the rest from a row that the secret draws.
WITH classes AS (
    SELECT list_select(cells, $positions) AS labels, min(row) AS first_row, count(*) AS size
    FROM $current AS source
    GROUP BY ALL
    HAVING size < $k
),
wanted AS (SELECT labels, first_row, unnest(range(size, $k)) AS filling FROM classes),
fakes AS (
    SELECT
        $last + row_number() OVER (ORDER BY first_row, filling) AS row,
        labels,
        1 + CAST('0x' || substr(sha256($secret || ':' || first_row || ':' || filling), 1, 15) AS BIGINT)
            % $last AS donor
    FROM wanted
)
SELECT row, cells FROM $rows AS base
UNION ALL
SELECT
    fakes.row,
    list_transform(
        donors.cells, lambda cell, position: if($places[position] = 0, cell, labels[$places[position]])
    )
FROM fakes
JOIN $current AS donors ON donors.row = fakes.donor
