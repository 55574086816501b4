-- The baskets that must gain each exposed rule's antecedent for its confidence to fall short.
SELECT goal, excess // top + 1 AS need
FROM $goals AS goals
WHERE surplus >= 0 AND excess >= 0 AND goal IN (SELECT goal FROM $gifts AS gifts)
