-- An expression: the hash of a basket's id that breaks ties, the same on every engine.
CAST('0x' || substr(md5(ids.id), 1, 15) AS BIGINT)
