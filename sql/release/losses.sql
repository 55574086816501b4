-- name: first_rows (portable)
-- Enough rows to see how each column is written.
SELECT cells FROM $rows AS source LIMIT $most

-- name: texts
-- The values of one column.
SELECT trim(cells[$position]) AS text, count(*) AS total
FROM $rows AS source
WHERE NOT list_contains($missing, lower(trim(cells[$position])))
GROUP BY ALL

-- name: cell (portable)
-- An expression: a row's value in one column.
nullif(trim(cells[$position]), $missing)

-- name: only_lines (portable)
-- An expression: the totals of some lines, of which the first is their number.
[CAST(count(*) AS DOUBLE)]

-- name: with_amount (portable)
-- An expression: the totals and one more. The bounds keep out NaN and infinity.
list_concat($totals, [coalesce(sum(CASE
    WHEN TRY_CAST($number AS DOUBLE) BETWEEN -1e200 AND 1e200 THEN TRY_CAST($number AS DOUBLE)
END), 0)])

-- name: by_item (portable)
-- The totals of a long table's rows, by the spelling of their item.
SELECT cells[$position] AS spelling, $totals AS totals FROM $rows AS source GROUP BY 1

-- name: by_attribute (portable)
-- The same, by the value of a column that describes the line.
SELECT $name || '=' || trim(cells[$position]) AS spelling, $totals AS totals FROM $rows AS source GROUP BY 1

-- name: by_mention (portable)
-- The same for the other layouts, whose lines are cells.
SELECT spelling, $totals AS totals FROM $mentions AS mentions GROUP BY spelling

-- name: overall (portable)
-- Each total over all rows.
SELECT places.place, sum(sums.totals[places.place]) AS total
FROM $sums AS sums
CROSS JOIN $places AS places
GROUP BY places.place

-- name: keyed (portable)
-- Each total for the items and categories that the edited rows have.
SELECT spellings.item, places.place, sum(sums.totals[places.place]) AS total
FROM $sums AS sums
JOIN $spellings AS spellings ON spellings.spelling = sums.spelling
CROSS JOIN $places AS places
WHERE spellings.item IN (SELECT item FROM $touched AS touched)
GROUP BY spellings.item, places.place

-- name: touched (portable)
-- The items and categories of some spellings.
SELECT DISTINCT item FROM $spellings AS spellings WHERE spelling IN (SELECT spelling FROM $sums AS sums)
