"""Cuts a grid into tables, and each table into named columns of figures."""
