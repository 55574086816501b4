-- The ids of the listed baskets.
SELECT basket, id FROM $ids AS ids WHERE basket IN (SELECT basket FROM $baskets AS listed)
