-- Lines under the item keys of another vocabulary.
SELECT basket, CAST($keys AS INTEGER[])[item] AS item FROM $lines AS lines
