"""What the page keeps, in one SQLite file: games, reviews, reports, puzzles, bots and jobs."""
