"""Many series at once: each forecast on its own, and added up over correlated paths."""
