-- The server's itemsets. One that cannot be read keeps its text, for the message.
WITH judged AS (
    SELECT *, regexp_full_match(count, '[0-9]{1,15}(\.0*)?') AND list_count(codes) = len(codes) AS readable
    FROM $listed AS listed
)
SELECT
    codes,
    CASE WHEN readable THEN TRY_CAST(count AS BIGINT) END AS count,
    CASE WHEN readable IS NOT true THEN text END AS unreadable
FROM judged
