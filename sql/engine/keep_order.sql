-- Whether this connection keeps rows in the order in which they came.
SET SESSION preserve_insertion_order = $kept
