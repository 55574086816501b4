-- A basket and an item for every mention. An item named twice in a basket stands twice.
SELECT mentions.basket, spellings.item
FROM $mentions AS mentions
JOIN $spellings AS spellings ON spellings.spelling = mentions.spelling
