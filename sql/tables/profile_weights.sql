-- How many people have each profile.
SELECT weight FROM $profiles AS profiles ORDER BY profile
