-- An expression: a line without the spaces that open its fields.
array_to_string(
    list_transform(string_split(line, $separator), lambda cell: ltrim(cell, ' ')), $separator
)
