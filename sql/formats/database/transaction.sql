-- The same number twice only inside a transaction.
SELECT txid_current() AS id
