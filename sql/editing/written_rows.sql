-- Where rows have no order, those that an overlay wrote are known by their content.
SELECT CAST(NULL AS BIGINT) AS row, cells FROM $overlay AS overlay WHERE cells IS NOT NULL
