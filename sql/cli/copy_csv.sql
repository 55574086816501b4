-- The rows as a CSV file.
COPY (SELECT * FROM $source AS source) TO $path (FORMAT csv, HEADER true, COMPRESSION 'none')
