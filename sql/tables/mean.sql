-- The mean of a numeric column. Summing in order gives the same digits on any number of threads.
SELECT list_sum(list_sort(list(number * total))) / sum(total) AS mean
FROM $spellings AS spellings
WHERE place = $place AND trim(spelling) <> $missing AND number IS NOT NULL
