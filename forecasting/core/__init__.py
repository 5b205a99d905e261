"""What every other package stands on: errors, arrays, frozen values, caching and lazy imports."""
