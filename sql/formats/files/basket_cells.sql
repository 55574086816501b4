-- The cells but for those at the given positions.
list_filter(cells, lambda cell, position: NOT list_contains($positions, position))
