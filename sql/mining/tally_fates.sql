-- How many patterns met each fate.
SELECT fate, count(*) AS patterns FROM $fates AS fates GROUP BY fate
