-- A row's cells, with an empty text for each NULL.
list_transform(cells, lambda cell: coalesce(cell, ''))
