-- The spellings that are not known yet.
SELECT spelling, role, mentions
FROM $counted AS counted
WHERE NOT EXISTS (SELECT 1 FROM $known AS known WHERE known.spelling = counted.spelling)
