-- The elements of a JSON array, in order. As a constant it would be parsed slowly, while planning.
SELECT unnest(from_json(batch, $shape)) AS $name FROM (SELECT $batch AS batch) AS given
