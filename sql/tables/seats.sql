-- People numbered from 0 in the order of their profiles, as a solver sees them.
WITH listed AS (SELECT profile, unnest(people) AS person FROM $profiles AS profiles)
SELECT row_number() OVER (ORDER BY profile, person) - 1 AS seat, person FROM listed
