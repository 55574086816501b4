-- Where a table's rows come from: the plan names the stored tables behind any view.
EXPLAIN (FORMAT json) SELECT * FROM $table
