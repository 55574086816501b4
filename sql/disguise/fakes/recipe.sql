-- For each code that needs lifting, how many fakes hold it, and which.
SELECT code, noise, start, stride, width
FROM $dealt AS dealt
JOIN $codes AS codes USING (item)
ORDER BY code
