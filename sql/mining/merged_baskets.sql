-- The distinct baskets, where masks hold all their frequent items.
SELECT 0 AS anchor, mask, count(*) AS times FROM $masks AS masks GROUP BY mask
