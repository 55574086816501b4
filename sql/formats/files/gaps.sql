-- Whether a row's number is missing, or a row has no cells. A packed one is then an empty text.
SELECT count(*) FILTER (len(cells) > 0) < coalesce(max(row), 0) AS gaps FROM $source AS source
