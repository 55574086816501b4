-- Victims, to be deleted.
SELECT row, basket, position, CAST(NULL AS VARCHAR) AS value FROM $victims AS victims
