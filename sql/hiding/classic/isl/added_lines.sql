-- The lines that some additions make.
SELECT basket, unnest(added) AS item FROM $moves AS moves
