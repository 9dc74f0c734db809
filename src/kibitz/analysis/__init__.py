"""Move-by-move review."""
