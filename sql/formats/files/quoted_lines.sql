-- The lines that hold a quote, numbered as their rows are.
SELECT rowid + 1 - $skip AS row, line FROM $source AS lines WHERE rowid >= $skip AND contains(line, '"')
