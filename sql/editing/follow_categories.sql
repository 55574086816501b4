-- Removing a category removes the items under it, and a basket holds the categories of what remains.
WITH struck AS (
    SELECT edits.basket, members.item
    FROM $edits AS edits
    JOIN $members AS members ON members.category = edits.item
    WHERE NOT edits.present
),
remaining AS (
    SELECT basket, item
    FROM $lines AS lines
    ANTI JOIN struck USING (basket, item)
    WHERE item NOT IN (SELECT category FROM $members AS members)
)
SELECT basket, item FROM remaining
UNION
SELECT basket, category FROM remaining JOIN $members AS members USING (item)
