-- An expression: a line with one space between its words. If it ends in a space, it still does.
CASE
    WHEN starts_with(line, ' ') OR contains(line, '  ') OR contains(line, chr(9))
        THEN ltrim(regexp_replace(line, '[ \t]+', ' ', 'g'))
    ELSE line
END
