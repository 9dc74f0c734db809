// The three tabs, and the ways from one to another.

import { complain, get } from "./api.js";
import { stored } from "./dom.js";
import { pictures } from "./pieces.js";
import { Play } from "./play.js";
import { Review } from "./review.js";
import { usualSetup } from "./setup.js";
import { Train } from "./train.js";

addEventListener("unhandledrejection", (event) => complain(event.reason?.message ?? String(event.reason)));

const theme = stored("theme");
const root = document.documentElement;
root.dataset.theme = theme.get() ?? "";
document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.set((root.dataset.theme = isDark ? "light" : "dark"));
});

const options = await get("options");
Object.assign(pictures, options.pieces);

function open(name) {
  const shown = Object.hasOwn(tabs, name) ? name : "play";
  if (location.hash !== `#${shown}`) history.replaceState(null, "", `#${shown}`);
  for (const [each, { element }] of Object.entries(tabs)) {
    element.hidden = each !== shown;
    document.querySelector(`a[href="#${each}"]`)?.setAttribute("aria-current", each === shown ? "page" : "false");
  }
}

/** @type {Play} */
const play = new Play(options, (record, side) => {
  open("review");
  return review.begin("reviews", { record }, record.game, side);
});
const review = new Review(options, ({ game, start = null, rules = null, size = null, moves }, ply, side) => {
  const opponent = play.game?.setup.game === game ? play.game.setup : usualSetup(options, game);
  open("play");
  return play.start({ ...opponent, start, rules, size, side, clock: "" }, moves.slice(0, ply));
});
const train = new Train(options, async (game, model) => {
  Object.assign(options, await get("options"));
  const setup = usualSetup(options, game, model);
  open("play");
  await play.start(setup.strength === "best" ? setup : { ...setup, strength: "imitate" });
});
const tabs = { play, review, train };

document.querySelector("main")?.append(play.element, review.element, train.element);
addEventListener("hashchange", () => open(location.hash.slice(1)));
open(location.hash.slice(1));
for (const tab of Object.values(tabs)) tab.resume();
