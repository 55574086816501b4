-- The spellings of the dimension's key that the rows hold.
SELECT DISTINCT cells[$position] AS spelling FROM $rows AS source WHERE cells[$position] IS NOT NULL
