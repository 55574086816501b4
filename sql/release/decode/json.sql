-- The itemsets of a JSON file, all as text.
SELECT items, count
FROM read_json($path, columns = {items: 'VARCHAR[]', count: 'VARCHAR'}, compression = $compression)
