-- The elements of a JSON array, in order.
SELECT unnest(from_json($batch, $shape)) AS $name
