"""What changed, whether it was luck, and where the month, the quarter and the year will finish."""
