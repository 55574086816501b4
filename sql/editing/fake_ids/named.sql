-- For each fake an id that says what it is.
SELECT basket, 'fake ' || (basket - $first_fake) AS id FROM $copies AS copies
