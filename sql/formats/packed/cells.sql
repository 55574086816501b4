-- An expression: a packed row's cells.
string_split(cells, $separator)
