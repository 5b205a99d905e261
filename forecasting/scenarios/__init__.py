"""What each scenario costs, what has been seen of it, and the templates to start one from."""
