// A reviewed game. It asks the server nothing, so that it also works as a saved page.

import { Board } from "./board.js";
import { gameGraph } from "./charts.js";
import { button, counted, fill, h, percent, table, titled } from "./dom.js";
import { GAMES, moveNumber, other } from "./games.js";
import { steps } from "./lesson.js";
import { MoveList, SIGNS } from "./moves.js";
import { letteringButton } from "./pieces.js";

export const points = (credit) => `${credit > 0.0005 ? "+" : ""}${(100 * credit).toFixed(1).replace("-0.0", "0.0").replace("-", "−")}`;

export class Reviewed {
  /** @param {string} [near] @param {(record: any, ply: number, colour: string) => void} [onretry] */
  constructor(review, near, onretry) {
    this.review = review;
    this.near = near ?? GAMES[review.record.game].first;
    this.onretry = onretry;
    this.ply = 0;
    /** How far along a `line` the board is, or null on the game itself. @type {number | null} */
    this.along = null;
    this.line = "better";
    this.board = new Board();
    this.list = new MoveList((ply) => this.go(ply));
    this.bars = [h("div.player"), h("div.player")];
    this.graph = h("div");
    this.verdict = h("div.verdict", { "aria-live": "polite" });
    this.summary = h("section.panel");
    const flip = () => ((this.near = other(this.near)), this.draw());
    const hasLetters = GAMES[review.record.game].hand;
    this.actions = h("div.actions", {},
      onretry && button("Try again from here", () => this.retry(), { class: "primary" }),
      button("Flip", flip), hasLetters && letteringButton(() => this.draw()),
    );
    this.element = h("div.table.reviewed", {},
      h("div.stage", {}, this.bars[0], this.board.element, this.bars[1], this.graph),
      h("div.side", {}, h("section.panel", {}, this.verdict, this.list.element, this.actions), this.summary),
    );
    this.update(review);
  }

  update(review) {
    this.review = review;
    this.draw();
    this.drawSummary();
  }

  moveAt(ply) {
    return this.review.moves.find((move) => move.ply === ply);
  }

  go(ply, along = /** @type {number | null} */ (null), line = "better") {
    Object.assign(this, { ply, along, line });
    this.draw();
  }

  /** A marked move is tried again, and any other position is played on from. */
  retry() {
    const ply = this.ply - (this.moveAt(this.ply)?.label ? 1 : 0);
    this.onretry?.(this.review.record, ply, this.review.frames[ply].turn);
  }

  named(move) {
    const { record, frames } = this.review;
    return `${moveNumber(record.game, frames[0], move.ply)} ${move.notation}${SIGNS[move.label] ?? (move.is_praised ? "!" : "")}`;
  }

  draw() {
    const { record, frames, notations, moves, lines } = this.review;
    const { ply, along } = this;
    const move = this.moveAt(ply);
    this.board.show(along === null ? frames[ply] : along ? lines[ply][this.line][along - 1] : frames[ply - 1], this.near);
    if (along === 0) this.board.mark([{ move: move.best, kind: "better" }, { move: move.move, kind: "worse", weight: 0.5 }]);
    this.list.show(record.game, frames[0], notations, ply, (at) => this.moveAt(at)?.label);
    fill(this.graph, gameGraph(record.game, moves, notations.length, ply, (at) => this.go(at, this.hasBetter(at) ? 0 : null)));
    [other(this.near), this.near].forEach((colour, index) =>
      fill(this.bars[index], h(`span.dot.${colour}`), h("b", {}, record.players?.[colour] ?? titled(colour)),
        h("span.note", {}, record.tags?.[`${titled(colour)}Rank`] ?? record.ratings?.[colour]), record.winner === colour && h("span.note", {}, "won")),
    );
    const focused = [...this.verdict.querySelectorAll("button")].indexOf(document.activeElement);
    const comments = [ply ? record.comments?.[ply - 1] : record.intro, ply === notations.length && record.outro];
    const about = [record.event, record.date].filter(Boolean).join(", ");
    fill(this.verdict,
      move ? this.explained(move) : h("p.note", {}, ply ? "Not judged yet." : [about && `${about}. `, "Pick a move, or a point on the graph."]),
      comments.map((comment) => comment && h("p.note.comment", {}, comment)),
    );
    this.verdict.querySelectorAll("button")[focused]?.focus();
  }

  hasBetter(ply) {
    return this.review.lessons.includes(ply);
  }

  explained(move) {
    const { label, probability, best_probability: findable } = move;
    const line = (name, notations) => steps(notations, this.line === name && this.along, (along) => this.go(move.ply, along, name));
    return [
      h("p.status", {}, h(`span${label ? `.${label}` : ""}`, {}, this.named(move), label && ` is ${label === "inaccuracy" ? "an" : "a"} ${label}`, move.is_praised && " is the only good move")),
      h("p", {}, move.reason),
      h("p", {}, `${titled(move.colour)}'s chances: ${percent(move.score)} → ${percent(move.score + move.credit)} (${points(move.credit)}).`,
        probability !== null && ` Chance of this move: ${percent(probability)}, for ${move.whose}.`),
      this.hasBetter(move.ply) && [
        h("p.better-line", {}, "Why: ", line("refutation", [move.notation, ...move.refutation_notation])),
        h("p.better-line", {}, "Better: ", line("better", move.line_notation)),
        findable !== null && h("p", {}, `Their chance of finding ${move.best_notation}: `, h("b", {}, percent(findable)), "."),
      ],
    ];
  }

  drawSummary() {
    const { moves, lessons, turning_points: turns, record } = this.review;
    const link = (ply) => button(this.named(this.moveAt(ply)), () => this.go(ply, this.hasBetter(ply) ? 0 : null), { class: `link ${this.moveAt(ply).label}` });
    const { first } = GAMES[record.game];
    const counts = [first, other(first)].map((colour) => [
      titled(colour), ...Object.keys(SIGNS).map((label) => moves.filter((move) => move.colour === colour && move.label === label).length),
    ]);
    const rows = lessons.slice(0, 8).map((ply) => {
      const move = this.moveAt(ply);
      const findable = move.best_probability === null ? "" : percent(move.best_probability);
      return [[h(`span.dot.${move.colour}`, { title: titled(move.colour) }), link(ply)], points(move.credit), move.best_notation, findable];
    });
    const whose = new Set(lessons.slice(0, 8).map((ply) => this.moveAt(ply).whose).filter(Boolean));
    fill(this.summary,
      h("h3", {}, "Worth studying first"),
      rows.length ? table(["Move", "Credit", "Better", "Who finds it"], rows) : h("p.note", {}, moves.length ? `No mistakes in ${counted(moves.length, "move")}.` : "Nothing is judged yet."),
      whose.size > 0 && h("p.note", {}, `Those shares are for ${[...whose].join(", or ")}.`),
      turns.length > 0 && [h("h3", {}, "Turning points"), h("p.links", {}, turns.map(link))],
      table(["", "Inaccuracies", "Mistakes", "Blunders"], counts),
    );
  }
}
