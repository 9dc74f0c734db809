// What the network thinks of a position: likely moves, who is winning, and the evaluator's lines.

import { post } from "./api.js";
import { lineChart, winBar } from "./charts.js";
import { fill, h, percent, svg } from "./dom.js";
import { GAMES } from "./games.js";

const SHOWN = 5;

/** Fills `place` as the answers come, for as long as it `isCurrent`. */
export async function showInsight(place, board, state, question, card, isCurrent) {
  const [likely, lines, ratings] = [h("div"), h("div"), h("div")];
  const { rating, ...position } = question;
  const predicted = await post("predict", question);
  if (!isCurrent()) return;
  const moves = (predicted.moves ?? []).filter(({ probability }) => probability >= 0.02);
  const marked = moves.slice(0, GAMES[state.game].hasPoints ? 12 : 4);
  board.mark(marked.map(({ move, probability }) => ({ move, weight: probability / moves[0].probability, text: percent(probability) })));
  const bar = h("div", {}, predicted.win !== null && winBar(state.turn, predicted.win + predicted.draw / 2));
  fill(place, bar, likely, lines, ratings);
  if (moves.length) {
    fill(likely, h("h3", {}, "Likely moves"), h("p.note", {}, `For ${predicted.whose}.`), h("div.shares", {}, moves.slice(0, SHOWN).map(({ move, probability }) => [
      h("b", {}, state.legal[move]),
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, svg("rect", { width: probability, height: 1 })),
      h("span", {}, percent(probability)),
    ])));
  }
  if (card.ratings.length > 1) {
    const found = await post("ratings", position);
    const series = found.moves.map(({ move, probabilities }) => ({
      name: state.legal[move], points: probabilities.map((share, index) => [found.ratings[index], share]),
    }));
    if (series.length) fill(ratings, lineChart("By rating", series, { yText: percent, fromZero: true }));
  }
  if (!isCurrent()) return;
  const found = await post("analyse", position);
  fill(bar, winBar(state.turn, found.lines[0].score));
  const verdict = ({ score, mate }) => (mate === null ? percent(score) : `${mate > 0 ? "wins" : "loses"} in ${Math.ceil(Math.abs(mate) / 2)}`);
  fill(lines, h("h3", {}, "Best lines"), found.lines.map((line) =>
    h("p.line", {}, h("b", {}, verdict(line)), line.notations.join(" ")),
  ));
}
