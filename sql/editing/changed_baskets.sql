-- The baskets in which anything is written.
SELECT basket FROM $cells AS cells UNION SELECT basket FROM $additions AS additions
