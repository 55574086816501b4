-- How many rows meet a test.
count(CASE WHEN $test THEN 1 END)
