"""Box-Jenkins identification: the transform, correlograms and suggested differencing."""
