-- The releases that have left the workspace, in the order in which they first did.
SELECT release FROM store.exports GROUP BY release ORDER BY min(rowid)
