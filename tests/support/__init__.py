"""What tests and benchmarks share: made-up data, and drivers of the command and the dashboard."""
