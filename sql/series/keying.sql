-- name: rounded_id
-- One row: an id in scientific notation that has lost digits, or NULL.
SELECT min(id) FROM $ids AS ids WHERE regexp_matches(id, '(^|\x1f)[0-9][.,][0-9]{1,9}[eE][+](1[1-9]|[2-9][0-9])\b')
