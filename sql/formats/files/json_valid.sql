-- Whether the text is one JSON value.
SELECT json_valid($text)
