-- The itemsets of SPMF's lines, such as `1 2 #SUP: 7`.
WITH parsed AS (
    SELECT line, regexp_extract(line, '^\s*([^#=]*?)\s*#SUP:\s*(\S+)\s*(?:#.*)?$', ['codes', 'count']) AS parts
    FROM $lines AS lines
    WHERE regexp_matches(line, '^\s*[^\s@%]')
)
SELECT regexp_extract_all(parts.codes, '\S+') AS codes, parts.count, line AS text FROM parsed
