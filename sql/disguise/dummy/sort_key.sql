-- How a label sorts in the given way: as a number, as text, or regardless of case.
[lpad(label, 40, '0'), label, lower(label)][way]
