"""Tables about people: preparation, hierarchies, anonymity and noise."""
