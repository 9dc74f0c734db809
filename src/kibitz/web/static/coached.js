// What a coach sees of one player's games.

import { Board } from "./board.js";
import { button, counted, h, percent, table } from "./dom.js";
import { points } from "./reviewed.js";

const MOST_SHOWN = 12;

const tallies = (title, heading, rows) =>
  h("section.panel", {}, h("h3", {}, title), table(
    [heading, "Games", "Moves", "Mistakes", "Points lost a move"],
    rows.map(({ name, games, moves, mistakes, loss }) => [name, games, moves, mistakes, (100 * loss).toFixed(1)]),
  ));

function missCard({ games, move, frame, puzzle }, onretry) {
  const board = new Board();
  board.show(frame, move.colour);
  const findable = move.best_probability === null ? "" : ` Chance of finding better: ${percent(move.best_probability)}, for ${move.whose}.`;
  const answer = h("details", { ontoggle: () => board.mark(answer.open ? [{ move: move.best, kind: "better" }] : []) },
    h("summary", {}, "Answer"), move.line_notation.join(" "));
  return h("section.panel", {}, board.element,
    h("p", {}, `${games.length > 1 ? "Games" : "Game"} ${games.join(", ")}: `, h(`b.${move.label}`, {}, move.notation), ` (${points(move.credit)}).${findable}`),
    answer,
    button("Try it", () => onretry(puzzle, puzzle.moves.length - move.line.length, move.colour)),
  );
}

export function coached({ player, games, estimate, phases, openings, misses }, onretry) {
  return h("div.stack", {},
    h("section.panel", {}, h("h2", {}, `${player}, in ${counted(games, "game")}`),
      estimate && h("p", {}, "Plays most like a rating of ", h("b", {}, estimate.rating), ` (${estimate.low} to ${estimate.high}, ${estimate.scale}).`)),
    h("div.pair", {}, tallies("By phase", "Phase", phases), tallies("By opening", "First moves", openings)),
    h("h2", {}, misses.length ? "Misses worth another look" : "No findable misses"),
    h("div.cards", {}, misses.slice(0, MOST_SHOWN).map((miss) => missCard(miss, onretry))),
  );
}
