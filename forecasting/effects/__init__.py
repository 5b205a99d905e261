"""What a past event or a driver did, measured against what would have happened without it."""
