"""A game's result for the side to move. The first three are the order of a value head's logits."""

WIN, DRAW, LOSS, NO_RESULT = 0, 1, 2, -1
