-- How many items are frequent, and how many lines they have.
SELECT count(*) AS items, sum(count) AS lines FROM $singles AS singles
