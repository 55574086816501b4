-- name: answer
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

-- name: unreadable
-- An entry of the answer that is no itemset with a count.
SELECT unreadable FROM $answer AS answer WHERE unreadable IS NOT NULL LIMIT 1

-- name: from_columns
-- The itemsets of a table that has `items` and `count`.
SELECT
    CAST(items AS VARCHAR[]) AS codes,
    CAST(count AS VARCHAR) AS count,
    CAST({items: items, count: count} AS VARCHAR) AS text
FROM $source AS source

-- name: from_spmf
-- The itemsets of SPMF's lines, such as `1 2 #SUP: 7`.
WITH parsed AS (
    SELECT line, regexp_extract(line, '^\s*([^#=]*?)\s*#SUP:\s*(\S+)\s*(?:#.*)?$', ['codes', 'count']) AS parts
    FROM $lines AS lines
    WHERE regexp_matches(line, '^\s*[^\s@%]')
)
SELECT regexp_extract_all(parts.codes, '\S+') AS codes, parts.count, line AS text FROM parsed

-- name: json
-- The itemsets of a JSON file, all as text.
SELECT items, count
FROM read_json($path, columns = {items: 'VARCHAR[]', count: 'VARCHAR'}, compression = $compression)
