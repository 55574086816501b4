-- Trying these takes much of the time that storing rows does. DuckDB ignores this setting in the
-- configuration of a new instance.
SET disabled_compression_methods = 'fsst,dict_fsst,zstd,dictionary,roaring,rle'
