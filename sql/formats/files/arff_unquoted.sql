-- The value that `token` spells. Splitting at each escaped backslash keeps it out of other escapes.
CASE
    WHEN token = '?' THEN CAST($unknown AS VARCHAR)
    WHEN ascii(token) NOT IN (34, 39) THEN token
    WHEN NOT contains(token, '\') THEN token[2:-2]
    ELSE array_to_string(list_transform(string_split(token[2:-2], '\\'), lambda part: regexp_replace(
        replace(replace(replace(part, '\n', chr(10)), '\r', chr(13)), '\t', chr(9)), '\\([''"%])', '\1', 'g'
    )), '\')
END
