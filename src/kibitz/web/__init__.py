"""The page that `kibitz serve` opens, and the JSON API under it."""
