-- Each line's values. Those that a sparse line leaves out are the attributes' zeros.
WITH fields AS (
    SELECT
        sparse,
        CASE WHEN sparse THEN
            list_transform(tokens, lambda token: CAST(regexp_extract(token, '^\d+') AS BIGINT) + 1)
        END AS positions,
        list_transform(
            CASE
                WHEN sparse THEN list_transform(tokens, lambda token: regexp_replace(token, '^\d+\s+', ''))
                ELSE tokens
            END,
            lambda token: $unquoted
        ) AS stated
    FROM $source AS lines
)
SELECT
    CASE
        WHEN sparse THEN list_select(
            list_concat(CAST($zeros AS VARCHAR[]), stated),
            list_transform(range(1, len($zeros) + 1), lambda n: coalesce(len($zeros) + list_position(positions, n), n))
        )
        ELSE stated
    END AS cells
FROM fields
