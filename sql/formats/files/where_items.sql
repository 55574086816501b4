-- A basket's items as a condition sees them.
list_filter(list_transform(cells[$first:], lambda cell: trim(cell)), lambda cell: cell <> '')
