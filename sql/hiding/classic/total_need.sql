-- The removals or additions that all patterns together still need, and how many patterns need any.
SELECT coalesce(sum(need), 0) AS need, count(*) FILTER (need > 0) AS goals FROM $needs AS needs
