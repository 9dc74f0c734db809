// How each game is drawn, and how its moves name squares.

const letter = (index) => String.fromCharCode(97 + index);

const lettered = {
  square: (column, row, size) => `${letter(column)}${size - row}`,
  columnName: (column) => letter(column),
  rowName: (row, size) => String(size - row),
};

export const GAMES = {
  chess: {
    ...lettered,
    first: "white",
    pairsMoves: true,
    parts: (move) => ({ from: move.slice(0, 2), to: move.slice(2, 4) }),
    /** The piece that a move leaves on its square. */
    becomes: (piece, move) => (move[4] ? (piece === "P" ? move[4].toUpperCase() : move[4]) : piece),
    names: { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" },
  },
  shogi: {
    first: "black",
    hasRanks: true,
    hand: [..."RBGSNLP"],
    square: (column, row) => `${9 - column}${letter(row)}`,
    columnName: (column) => String(9 - column),
    rowName: (row) => "一二三四五六七八九"[row],
    parts: (move) => ({ from: move.slice(0, 2), to: move.slice(2, 4) }),
    becomes: (piece, move) => (move[4] ? `+${piece}` : piece),
    names: { K: "king", R: "rook", B: "bishop", G: "gold", S: "silver", N: "knight", L: "lance", P: "pawn" },
  },
  gomoku: {
    ...lettered,
    first: "black",
    hasPoints: true,
    parts: (move) => ({ from: null, to: move }),
    names: { X: "stone", O: "stone" },
  },
};

export const other = (colour) => (colour === "black" ? "white" : "black");

/** A number, the text of a rank, or null for nothing. */
export const typedRating = (text) => Number(text) || text.normalize("NFKC").trim() || null;

export function colourOf(game, piece) {
  const { first, hasPoints } = GAMES[game];
  const isFirst = hasPoints ? piece.toUpperCase() === "X" : piece === piece.toUpperCase();
  return isFirst ? first : other(first);
}

export function pieceName(game, piece) {
  const kind = GAMES[game].names[piece.slice(-1).toUpperCase()];
  return `${colourOf(game, piece)} ${piece[0] === "+" ? "promoted " : ""}${kind}`;
}

/** "12." or "12…" where moves are paired. `opening` has the `turn` and `number` of the first ply. */
export function moveNumber(game, opening, ply) {
  if (!GAMES[game].pairsMoves) return `${opening.number + ply - 1}.`;
  const halves = ply - Number(opening.turn === GAMES[game].first);
  return `${opening.number + Math.floor(halves / 2)}${halves % 2 ? "…" : "."}`;
}
