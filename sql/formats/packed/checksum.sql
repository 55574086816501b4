-- The number of packed rows and a sum of their hashes. It is quick, and holds only for this DuckDB.
SELECT count(*) AS total, sum(hash(hash(row, cells))) AS hashes FROM $texts AS texts
