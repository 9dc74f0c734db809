// The list of a game's moves, and the controls that step through it.

import { button, fill, h } from "./dom.js";
import { GAMES, moveNumber } from "./games.js";

export const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export class MoveList {
  /** @param {(ply: number) => void} go */
  constructor(go) {
    this.go = (ply) => go(Math.min(Math.max(ply, 0), this.last));
    this.ply = this.last = 0;
    this.list = h("div.moves", { role: "group", "aria-label": "Moves" });
    const steps = [["⇤", "First position", -Infinity], ["‹", "Previous move", -1], ["›", "Next move", 1], ["⇥", "Last move", Infinity]];
    const buttons = steps.map(([sign, name, step]) =>
      button(sign, () => this.go(this.ply + Number(step)), { "aria-label": name, title: name }),
    );
    this.element = h("div", {}, this.list, h("div.steps", {}, buttons));
    // Not on the document, so that a list that has been replaced is let go.
    this.element.classList.add("stepper");
    this.element.addEventListener("step", (event) => this.go(this.ply + event.detail));
  }

  /** @param opening The first ply's `turn` and `number`. @param {(ply: number) => any} labelOf */
  show(game, opening, notations, ply, labelOf = () => null) {
    const hasMoved = ply !== this.ply || notations.length !== this.last;
    const hadFocus = this.list.contains(document.activeElement);
    Object.assign(this, { ply, last: notations.length });
    const offset = Number(opening.turn !== GAMES[game].first);
    const cells = notations.map((notation, index) => {
      const label = labelOf(index + 1);
      const isPaired = GAMES[game].pairsMoves && index && (index + offset) % 2;
      return [
        !isPaired && h("span.number", {}, moveNumber(game, opening, index + 1).slice(0, -1)),
        GAMES[game].pairsMoves && offset && !index ? h("span") : null,
        button(notation + (SIGNS[label] ?? ""), () => this.go(index + 1), {
          class: label, title: label, "aria-current": index + 1 === ply && "true",
          tabindex: index + 1 === ply ? 0 : -1,
        }),
      ];
    });
    this.list.classList.toggle("paired", Boolean(GAMES[game].pairsMoves));
    fill(this.list, cells);
    const current = this.list.querySelector("[aria-current]");
    if (hadFocus) current?.focus({ preventScroll: true });
    if (hasMoved) this.list.scrollTop = current ? current.offsetTop - this.list.clientHeight / 2 : 0;
  }
}

document.addEventListener("keydown", (event) => {
  const detail = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTyping = /** @type {Element} */ (event.target).matches("input, select, textarea");
  if (!detail || isTyping || event.altKey || event.metaKey) return;
  document.querySelector(".stepper:not([hidden] *)")?.dispatchEvent(new CustomEvent("step", { detail }));
});
