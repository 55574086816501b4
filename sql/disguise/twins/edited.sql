-- The edited baskets, each with the keyed hash of its id.
SELECT basket, tie FROM $baskets AS baskets WHERE edited
