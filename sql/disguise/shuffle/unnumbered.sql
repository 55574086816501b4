-- Moved rows that have no ids.
SELECT row, cells FROM $moved AS moved
