"""The SARIMA engine, on plain arrays: `kernel` computes the likelihood and `likelihood` maximises it."""
