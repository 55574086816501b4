-- The itemsets of a release that was not mined.
SELECT []::VARCHAR[] AS items, 0::BIGINT AS count, 0::DOUBLE AS support WHERE false
