"""A bot of one person: `--from` a model, and `--player`.

It starts as the base model at the rating that suits the person best. Then their vector is fitted,
the network is tuned gently, and their openings are counted into a book.
"""
