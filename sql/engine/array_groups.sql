-- Group keys that span up to this many bits index an array, where others need a hash table.
SET perfect_ht_threshold = $bits
