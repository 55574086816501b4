-- Each edited basket, with its twin if it has one.
SELECT basket, tie, twin FROM $askers AS askers LEFT JOIN $pairs AS pairs USING (asker)
