-- Every frequent item with its bit of a mask, under no anchor.
SELECT 0 AS anchor, rank AS item, CAST(1 AS BIGINT) << rank AS mark FROM $singles AS singles
