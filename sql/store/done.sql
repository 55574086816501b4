-- The answer to a statement that gives no rows.
SELECT true AS done
