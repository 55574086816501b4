-- Which basket gets which dummy. A decoy stands for no item.
WITH named AS (
    SELECT basket, twin, tie, swaps.spelling, dummy, decoy
    FROM $swaps AS swaps
    ASOF JOIN $shares AS shares ON shares.spelling = swaps.spelling AND swaps.turn >= shares.first
)
SELECT basket, tie, dummy, spelling AS item FROM named
UNION ALL
SELECT twin, tie, decoy, NULL FROM named WHERE twin IS NOT NULL
