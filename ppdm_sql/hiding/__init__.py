"""Hiding patterns: the criterion, the problem that it sets, and the methods that solve it."""
