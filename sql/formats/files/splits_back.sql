-- Whether a row's `line` would split into its `cells` again: none is NULL or holds the separator.
strlen(line) - strlen(replace(line, $separator, '')) = len(cells) - 1
    AND list_count(cells) = len(cells)
