-- The lines of a range of baskets.
SELECT basket, item FROM $lines AS lines WHERE basket >= $first AND basket < $first + $width
