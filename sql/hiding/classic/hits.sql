-- How many exposed patterns the removal of an item would take out of a basket.
SELECT supporters.basket, supporters.length, choices.item, count(*) AS hits
FROM $supporters AS supporters
JOIN $choices AS choices ON choices.goal = supporters.goal
GROUP BY supporters.basket, supporters.length, choices.item
