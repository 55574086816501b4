-- name: forget_mining
-- Make room for a newer mining's thresholds.
DELETE FROM store.minings WHERE dataset = $dataset AND kind = $kind
