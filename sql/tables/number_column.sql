-- One place of people's numbers, in a fixed order.
SELECT coalesce(numbers[$place], 'NaN') AS number FROM $numbers AS numbers ORDER BY person
