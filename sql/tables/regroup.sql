-- Labels by the people of other rows: each goes to whoever its person's first row belongs to there.
SELECT members.person, labels
FROM $labels AS labelled
JOIN $members AS members ON members.row = labelled.person
