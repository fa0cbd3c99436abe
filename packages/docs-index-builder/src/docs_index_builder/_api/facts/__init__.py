"""What can be said for sure of a resolved object: how it is called, what it gives, and what it lacks."""
