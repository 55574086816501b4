-- name: type_by_every_row
-- DuckDB would otherwise type a column of lists or texts by a sample of its rows.
SET pandas_analyze_sample = 9223372036854775807

-- name: in_hours
-- An expression: a duration without months and days, which DuckDB makes up for pandas' long ones.
to_microseconds(epoch_us($value))

-- name: with_months
-- A row whose interval at this position counts months or years, if there is one.
SELECT row FROM $source AS source WHERE regexp_matches(cells[$at], 'month|year') LIMIT 1
