-- Those of the given positions at which some row has a filled cell.
WITH picked AS (
    SELECT unnest($positions) AS position, unnest(list_select(cells, $positions)) AS cell
    FROM $source AS source
)
SELECT DISTINCT position FROM picked WHERE $filled
