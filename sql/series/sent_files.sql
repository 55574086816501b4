-- name: chosen
-- The edits of a release that hiding chose.
SELECT basket, item, present, move FROM $edits AS edits WHERE chosen
