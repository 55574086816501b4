-- The numbers that @ITEM lines name.
SELECT DISTINCT
    CAST(regexp_extract(line, '\d+') AS BIGINT) AS number,
    regexp_replace(line, '^\s*@ITEM=\d+=', '') AS name
FROM $source AS lines
WHERE regexp_matches(line, '^\s*@ITEM=\d{1,18}=.')
ORDER BY number
