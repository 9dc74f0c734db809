"""UCI, USI and Gomocup, as an engine and as a host; and PLAYER text, which names either end."""
