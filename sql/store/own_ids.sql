-- The basket dimension. Row numbers are not spelled out as ids.
SELECT basket, CASE WHEN $spelled THEN id END AS id FROM $ids AS ids
