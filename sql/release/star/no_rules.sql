-- The rules of a release that has no confidence to mine them at.
SELECT
    []::VARCHAR[] AS antecedent, []::VARCHAR[] AS consequent, 0::BIGINT AS count,
    0::DOUBLE AS support, 0::DOUBLE AS confidence, 0::DOUBLE AS lift, 0::DOUBLE AS leverage,
    0::DOUBLE AS conviction
WHERE false
