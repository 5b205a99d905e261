"""The study's charts."""
