-- One section's rows of a vault table.
SELECT * EXCLUDE (stage) FROM $source AS source WHERE stage = $stage
