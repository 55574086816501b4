-- The rows from `first` to `last`, in order.
SELECT row, cells FROM $source AS source WHERE row BETWEEN $first AND $last ORDER BY row
