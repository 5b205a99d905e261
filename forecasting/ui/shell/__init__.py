"""What surrounds every page: the sidebar, saved work and its versions."""
