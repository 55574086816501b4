-- Whether an overlay adds or removes any row.
SELECT count(*) > 0 AS moves FROM $overlay AS overlay WHERE cells IS NULL OR row > $last
