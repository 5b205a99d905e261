"""SARIMA as a forecasting method. The numerics are in `forecasting.arima`."""
