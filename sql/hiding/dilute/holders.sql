-- The real baskets that hold each antecedent. All of them hold the empty one, which is number 0.
WITH lengths AS (SELECT basket, count(*) AS length FROM $facts AS facts GROUP BY basket)
SELECT goal AS antecedent, basket, length, tie FROM $holders AS holders
UNION ALL
SELECT 0, lengths.basket, lengths.length, $tie
FROM lengths
JOIN $ids AS ids ON ids.basket = lengths.basket
