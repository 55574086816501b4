-- The spellings that are not known yet.
SELECT spelling, role, mentions
FROM $counted AS counted
ANTI JOIN $known AS known ON known.spelling = counted.spelling
