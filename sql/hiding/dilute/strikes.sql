-- As edits, the items that the fakes lose.
SELECT basket, unnest(strikes) AS item, false AS present FROM $fakes AS fakes
