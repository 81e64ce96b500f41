"""Classification under class imbalance, in plain NumPy."""
