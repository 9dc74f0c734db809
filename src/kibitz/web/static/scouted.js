// An opponent's openings, errors and traps. It asks the server nothing.

import { Board } from "./board.js";
import { button, counted, fill, h, percent, table } from "./dom.js";
import { other } from "./games.js";
import { leftOut, lesson, numbered, steps } from "./lesson.js";

function explorer(start, { colour, tree }) {
  const [board, told] = [new Board(), h("section.panel")];

  /** @param {string[]} notations The moves from the start. */
  function go(notations) {
    const path = [];
    for (const notation of notations) path.push((path.at(-1)?.branches ?? tree).find((each) => each.notation === notation));
    if (path.at(-1)?.transposes_to) return go(path.at(-1).transposes_to);
    const branches = path.at(-1)?.branches ?? tree;
    const hadFocus = told.contains(document.activeElement);
    board.show(path.at(-1)?.frame ?? start, other(colour));
    board.mark(branches.slice(0, 4).map(({ move, games }) => ({ move, weight: games / branches[0].games })));
    const rows = branches.map((each) => [
      [button(each.notation, () => go([...notations, each.notation]), { class: "link" }), h("span.note", {}, each.transposes_to ? " transposes" : each.name && ` ${each.name}`)],
      each.games, each.score === null ? "" : percent(each.score), h("span.date", {}, each.last),
    ]);
    fill(told,
      h("p.better-line", {}, button("Start", () => go([])), steps(notations, notations.length, (along) => go(notations.slice(0, along)))),
      h("p", {}, path.findLast((each) => each.name)?.name),
      rows.length ? table([branches[0].is_theirs ? "They play" : "They have met", "Games", "Their score", "Last"], rows) : h("p.note", {}, "No two of their games go further."));
    if (hadFocus) (told.querySelector("td button") ?? told.querySelector("[aria-current]"))?.focus({ preventScroll: true });
  }

  go([]);
  return h("div.explorer", {}, board.element, told);
}

function side(start, found) {
  const { colour, games, score, errors, traps } = found;
  const card = (each, text) =>
    lesson(each, [h("p.note", {}, each.name), h("p", {}, numbered(start, each.notations)), h("p", {}, h("b", {}, text))], { near: other(colour) });
  return [
    h("h2", {}, `With ${colour}: ${counted(games, "game")}${score === null ? "" : `, scoring ${percent(score)}`}`),
    explorer(start, found),
    h("h3", {}, traps.length ? "Traps" : "No trap is likely enough"),
    h("div.cards", {}, traps.map((each) =>
      card(each, `They get here ${percent(each.reach)} of the time, and then go wrong ${percent(each.chance)} of it. ${each.games ? `Seen in ${counted(each.games, "game")}.` : "It would be new to them."}`))),
    h("h3", {}, errors.length ? "Where they keep going wrong" : "No error recurs"),
    h("div.cards", {}, errors.map((each) => card(each, `Wrong in ${each.errors} of ${counted(each.games, "game")}${each.last ? `, last on ${each.last}` : ""}.`))),
  ];
}

export function scouted({ player, games, frame, sides, left_out: left }) {
  return h("div.stack.report", {},
    h("section.panel", {}, h("h2", {}, `Preparing for ${player}, from ${counted(games, "game")}`), leftOut(left)),
    sides.map((each) => side(frame, each)));
}
