-- The code of every spelling.
SELECT uses.spelling, code FROM $uses AS uses JOIN $codes AS codes USING (item) ORDER BY ALL
