"""The study: identify a SARIMA model, fit the methods, compare them, and report on it."""
