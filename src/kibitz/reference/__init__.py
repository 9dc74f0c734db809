"""The networks, encodings, recipes and player of three published projects."""
