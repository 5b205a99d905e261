"""The autoregressive neural network."""
