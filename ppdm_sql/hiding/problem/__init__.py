"""What a method is given, and the shortlist, index, arrays and state that planners share."""
