-- Two overlays as one. Where both have a row, the upper wins.
SELECT row, anchor, cells FROM $lower AS lower ANTI JOIN $upper AS upper USING (row)
UNION ALL
SELECT row, anchor, cells FROM $upper AS upper
