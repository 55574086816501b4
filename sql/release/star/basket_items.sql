-- Each item of each basket once, in an order that says nothing.
SELECT basket, item FROM $facts AS facts ORDER BY basket, item
