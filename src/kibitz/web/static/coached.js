// A player's report. It asks the server nothing, so that it also works as a saved page.

import { lineChart, peerBar } from "./charts.js";
import { button, counted, h, percent, table, titled } from "./dom.js";
import { leftOut, lesson } from "./lesson.js";

function tallies(title, heading, rows, { hasMoves = true } = {}) {
  const most = Math.max(...rows.flatMap(({ mistakes, expected, moves }) => [mistakes, expected ?? 0].map((each) => each / moves)));
  const cells = ({ name, moves, mistakes, expected, is_small: isSmall }) => [
    titled(name) + (isSmall ? "\u00a0*" : ""), ...(hasMoves ? [moves] : []), mistakes, expected?.toFixed(1) ?? "",
    peerBar(mistakes / moves, expected === null ? null : expected / moves, most),
  ];
  return rows.length > 0 && h("section.panel", {}, h("h3", {}, title),
    table([heading, ...(hasMoves ? ["Moves"] : []), "Mistakes", "Peers", "For each move"], rows.map(cells)));
}

function results(title, when, { games, won, drawn, lost, is_small: isSmall }) {
  return games > 0 && h("p", {}, h("b", {}, `${title}: `),
    `of ${counted(games, "game")} in which they were ${when}, they won ${won}, drew ${drawn} and lost ${lost}.`, isSmall && " The sample is small.");
}

function trend(periods) {
  const series = (name, key) => ({ name, points: periods.map((each, index) => [index + 1, (100 * each[key]) / each.moves]) });
  const peers = periods[0]?.expected === null ? [] : [series("Peers", "expected")];
  return periods.length > 0 && h("section.panel", {},
    lineChart("Mistakes in 100 moves, by period", [series("They", "mistakes"), ...peers], { fromZero: true, xText: (x) => (Number.isInteger(x) ? String(x) : "") }),
    h("p.note", {}, periods.map(({ name, is_small: isSmall }, index) => `${index + 1}: ${name}${isSmall ? "\u00a0*" : ""}`).join("; ")));
}

function whereFrom({ games, opponent, date }) {
  const which = games.length > 1 ? `Games ${games.join(", ")}` : `Game ${games[0]}`;
  return h("p.note", {}, [which, opponent && `against ${opponent}`, date].filter(Boolean).join(", "));
}

function puzzleCard(miss, onretry) {
  const { move, puzzle, goal, difficulty, chance, theme } = miss;
  const card = lesson(miss, [
    h("p", {}, h("b", {}, `${titled(move.colour)} to play and ${goal === "win" ? "win" : "save the game"}.`),
      difficulty && ` ${titled(difficulty)}: ${percent(chance)} of their peers would find it in a game.`),
    whereFrom(miss),
  ], { isPuzzle: true });
  if (theme) card.querySelector("details").append(h("p.note", {}, `Theme: ${theme}.`));
  if (onretry) card.append(button("Try it", () => onretry(puzzle, puzzle.moves.length - move.line.length, move.colour)));
  return card;
}

const cards = (examples) => h("div.cards", {}, examples.filter((each) => each.frame).map((each) => lesson(each, whereFrom(each))));

export function coached(report, onretry) {
  const { player, games, estimate, overall, peers, priorities, recurring, misses } = report;
  const shown = misses.filter((each) => each.frame);
  return h("div.stack.report", {},
    h("section.panel", {}, h("h2", {}, `${player}, in ${counted(games, "game")}`),
      report.interrupted && h("p.status.blunder", {}, "Partial: the review was stopped before the last game."),
      h("p", {}, `${counted(overall.mistakes, "mistake")} in ${counted(overall.moves, "move")}.`,
        peers && ` Their peers, ${peers}, would make about ${overall.expected.toFixed(0)} in the same positions.`,
        estimate && [" Plays most like a rating of ", h("b", {}, estimate.rating), ` (${estimate.low} to ${estimate.high}, ${estimate.scale}).`]),
      leftOut(report.left_out)),
    priorities.map(({ title, finding, examples }, index) => [h("h2", {}, `${index + 1}. ${title}`), h("p", {}, finding), cards(examples)]),
    h("h2", {}, "Beside their peers"),
    h("p.note", {}, "A mistake loses 10 points of expected score or more. A bar is their rate, and its mark what their peers would do in the same positions. A row with * is a small sample."),
    h("div.pair", {},
      tallies("By theme", "Theme", report.themes, { hasMoves: false }),
      h("div.stack", {}, tallies("By phase", "Phase", report.phases), tallies("By the state of the game", "When", report.standings),
        report.converting.games + report.saving.games > 0 &&
          h("section.panel", {}, results("Converting", "winning", report.converting), results("Saving", "losing", report.saving)))),
    h("div.pair", {}, h("div.stack", {}, tallies("By time left", "Clock", report.clocks), tallies("By opening", "First moves", report.openings)), trend(report.trend)),
    recurring.length > 0 && [h("h2", {}, "Made more than once"), cards(recurring)],
    h("h2", {}, !misses.length ? "No mistake makes a sound puzzle" : shown.length < misses.length ? `The first ${shown.length} of ${misses.length} puzzles` : "Puzzles"),
    h("div.cards", {}, shown.map((miss) => puzzleCard(miss, onretry))),
  );
}
