-- Each fake and its model.
SELECT basket, model FROM $fakes AS fakes
