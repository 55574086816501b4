"""Frequent itemsets, rules, the counts of given patterns, and what a release changes in them."""
