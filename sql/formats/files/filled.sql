-- Whether `cell` holds more than white space. Most cells are settled by their first character.
CASE
    WHEN ascii(cell) BETWEEN 33 AND 126 THEN true
    WHEN cell IS NULL OR cell = '' THEN false
    ELSE regexp_matches(cell, $visible)
END
