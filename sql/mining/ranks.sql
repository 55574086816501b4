-- The ranks of all frequent items.
SELECT rank AS item FROM $singles AS singles
