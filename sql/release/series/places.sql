-- Each basket's place among all baskets.
SELECT basket, place FROM $placed AS placed
