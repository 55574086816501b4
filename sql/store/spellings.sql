-- Each distinct way that an item is written, and how often.
SELECT spelling, role, count(*) AS mentions FROM $mentions AS mentions GROUP BY spelling, role
