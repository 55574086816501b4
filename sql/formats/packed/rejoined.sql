-- An expression: a packed row as one cell, which is the text that the digest makes of its cells.
[replace(cells, $separator, chr(31))]
