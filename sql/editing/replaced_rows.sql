-- The source's rows that an overlay replaces or removes.
SELECT row, cells FROM $rows AS source WHERE row IN (SELECT row FROM $overlay AS laid)
