-- The one data set of an exported file.
SELECT
    $name AS name,
    $layout AS layout,
    CAST($baskets AS BIGINT) AS baskets,
    CAST($items AS BIGINT) AS items,
    count(*) AS lines,
    $case_sensitive AS case_sensitive
FROM $facts AS facts
