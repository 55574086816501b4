-- The distinct combinations of the cells at the given positions, and the people who have each.
WITH combinations AS (
    SELECT list_select(cells, $positions) AS cells, list_sort(list(person)) AS people
    FROM $members AS members
    WHERE row = person
    GROUP BY ALL
)
SELECT row_number() OVER (ORDER BY people[1]) - 1 AS profile, cells, len(people) AS weight, people
FROM combinations
