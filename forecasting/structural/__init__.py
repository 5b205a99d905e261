"""Seasons, events and the calendar: what is taken out of a series before a fit."""
