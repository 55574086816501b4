-- The antecedents that have models.
SELECT DISTINCT antecedent FROM $models AS models
