// The bars above and below a board.

import { h } from "./dom.js";
import { sideName } from "./words.js";

/** @param {any[]} more What follows the name. */
export const playerBar = (game, colour, name, ...more) => [
  h(`span.dot.${colour}`, { title: sideName(game, colour) }), h("b", {}, name ?? sideName(game, colour)), more,
];

/** A board between two bars, the far side's first. */
export function stage(board, ...below) {
  const bars = [h("div.player"), h("div.player")];
  return { bars, element: h("div.stage", {}, bars[0], board.element, bars[1], below) };
}
