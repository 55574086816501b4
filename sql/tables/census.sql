-- name: profiles
-- The distinct combinations of the cells at the given positions, and the people who have each.
WITH combinations AS (
    SELECT list_select(cells, $positions) AS cells, list_sort(list(person)) AS people
    FROM $members AS members
    WHERE row = person
    GROUP BY ALL
)
SELECT row_number() OVER (ORDER BY people[1]) - 1 AS profile, cells, len(people) AS weight, people
FROM combinations

-- name: profile_weights
-- How many people have each profile.
SELECT weight FROM $profiles AS profiles ORDER BY profile

-- name: profile_codes
-- The cells of all profiles as the serial numbers of their spellings, place by place.
WITH cells AS (
    SELECT profile, generate_subscripts(cells, 1) AS place, unnest(cells) AS spelling
    FROM $profiles AS profiles
)
SELECT serial
FROM cells
JOIN $spellings AS spellings
    ON spellings.place = cells.place AND spellings.spelling IS NOT DISTINCT FROM cells.spelling
ORDER BY cells.place, profile

-- name: class_labels
-- Each person's new cells: the labels of the class that the person's seat was put in.
WITH classes AS (
    SELECT class, list_transform(list_sort(list((place, text))), lambda cell: cell[2]) AS labels
    FROM $choices AS choices
    JOIN $texts AS texts USING (label)
    GROUP BY class
)
SELECT person, labels
FROM $seats AS seats
JOIN $placed AS placed USING (seat)
JOIN classes USING (class)

-- name: seats
-- People numbered from 0 in the order of their profiles, as a solver sees them.
WITH listed AS (SELECT profile, unnest(people) AS person FROM $profiles AS profiles)
SELECT row_number() OVER (ORDER BY profile, person) - 1 AS seat, person FROM listed
