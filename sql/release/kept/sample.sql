-- Runs of neighbouring baskets from all over the data, each basket whole.
SELECT * FROM $source AS source WHERE CAST(floor(basket / 50) AS BIGINT) % $stride = 0
