-- Each victim's removals beside the lines that it had.
SELECT facts.item, max(removals.removed) AS removed, count(*) AS lines
FROM $facts AS facts
JOIN $removed AS removals ON removals.item = facts.item
GROUP BY facts.item
