-- The rows that an overlay writes. Where rows have no order, they are known by their content.
SELECT row, cells FROM $overlay AS overlay WHERE cells IS NOT NULL
