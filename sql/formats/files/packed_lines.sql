-- Lines that hold no quotes, as packed rows.
SELECT rowid + 1 - $skip AS row, $line AS cells FROM $lines AS lines WHERE rowid >= $skip
