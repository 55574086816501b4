-- The first line with an open quote, or with a sparse field that has no valid index and value.
SELECT text
FROM $source AS lines
WHERE NOT closed OR CASE WHEN sparse THEN NOT ends_with(rtrim(text), '}') OR len(list_filter(
    tokens, lambda token: coalesce(TRY_CAST(regexp_extract(token, '^(\d+)\s+\S', 1) AS BIGINT), $width) >= $width
)) > 0 END
ORDER BY rowid
LIMIT 1
