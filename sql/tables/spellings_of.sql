-- The spellings in one place, the commonest first.
SELECT spelling, total, number, moment FROM $spellings AS spellings WHERE place = $place ORDER BY serial
