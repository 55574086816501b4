-- The lines of the listed baskets.
SELECT basket, item FROM $facts AS facts WHERE basket IN (SELECT basket FROM $baskets AS listed)
