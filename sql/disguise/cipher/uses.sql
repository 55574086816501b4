-- How often each item is named in each of its spellings.
WITH counted AS (SELECT spelling, count(*) AS uses FROM $mentions AS mentions GROUP BY spelling)
SELECT spelling, item, uses FROM counted JOIN $spellings AS spellings USING (spelling)
