-- The lines of the listed items.
SELECT basket, item FROM $facts AS facts WHERE item IN (SELECT item FROM $items AS items)
