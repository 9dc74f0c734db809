"""kibitz as an engine. Nothing here imports NumPy or a model until the handshake is over."""
