-- A new table of these rows, in their order.
CREATE TABLE $table AS SELECT * FROM $source AS source
