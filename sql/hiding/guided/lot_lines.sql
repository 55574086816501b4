-- Each lot as if it were one basket.
SELECT lot AS basket, unnest(items) AS item
FROM (SELECT lot, any_value(items) AS items FROM $lots AS lots GROUP BY lot) AS alike
