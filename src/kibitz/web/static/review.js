// Choosing what to review, and following the work.

import { Refusal, complain, download, follow, post, stop } from "./api.js";
import { coached } from "./coached.js";
import { button, field, fill, h, percent, select, stored } from "./dom.js";
import { dropZone, playerInput, whatWasRead } from "./dropping.js";
import { GAMES, other, typedRating } from "./games.js";
import { Reviewed } from "./reviewed.js";

const saved = stored("review");

function described({ game, players, ratings, winner, date, plies }, index) {
  const sides = [GAMES[game].first, other(GAMES[game].first)];
  const names = sides.map((colour) => [players[colour] ?? "?", ratings[colour]].filter(Boolean).join(" "));
  const result = { [sides[0]]: "1–0", [sides[1]]: "0–1", draw: "½–½" }[winner];
  return [`${index + 1}. ${names.join(" – ")}`, result, date, `${plies} plies`].filter(Boolean).join(", ");
}

export class Review {
  constructor(options, onretry) {
    this.options = options;
    this.onretry = onretry;
    this.choices = h("div");
    this.source = h("details.panel", { open: true }, h("summary", {}, "Games to review"),
      dropZone((upload, contents) => this.offer(upload, contents)), this.choices);
    this.bar = h("div.actions");
    this.result = h("div");
    this.element = h("div.stack", {}, this.source, this.result, this.bar);
    /** @type {string | null} */
    this.job = null;
  }

  async resume() {
    const work = saved.get();
    if (work) await this.watch(work).catch((error) => this.forget(error));
  }

  forget(error) {
    if (!(error instanceof Refusal)) throw error;
    saved.set(null);
  }

  async offer(upload, contents) {
    const { listed, players, games } = contents;
    let index = 1;
    const hasRanks = listed.some(({ game }) => GAMES[game].hasRanks);
    const rating = h("input", { ...(hasRanks ? {} : { type: "number", min: 1, max: 9999 }), placeholder: "As in the record" });
    const level = () => ({ upload, rating: typedRating(rating.value) });
    const { input: player, choices } = playerInput("reviewed-players", players, { value: Object.keys(players)[0] });
    const count = h("input", { type: "number", min: 1, max: 200, value: Math.min(games, 20) });
    const one = () => this.begin("reviews", { ...level(), index }, listed[index - 1].game);
    const all = () => this.begin("coachings", { ...level(), player: player.value, games: Number(count.value) }, Object.keys(contents.kinds)[0]);
    fill(this.choices, whatWasRead(contents),
      h("div.fields.row", {},
        field(games > listed.length ? `Game (the first ${listed.length})` : "Game",
          select(listed.map((each, at) => [at + 1, described(each, at)]), 1, (value) => (index = Number(value)))),
        field(hasRanks ? "Your rating or rank" : "Your rating", rating), button("Review this game", one, { class: "primary" })),
      games > 1 && Object.keys(players).length > 0 && h("div.fields.row", {},
        field("Or all the games of", player), choices, field("At most", count), button("Review the player", all)),
    );
    if (games === 1) await one();
  }

  async begin(route, request, game, near) {
    if (this.job) await stop(this.job).catch(() => null);
    const { job } = await post(route, request);
    complain(null);
    saved.set({ job, game, near });
    this.watch({ job, game, near });
  }

  async watch({ job, game, near }) {
    this.job = job;
    /** @type {Reviewed | null} */
    let view = null;
    const [progress, text] = [h("progress", { "aria-label": "Review" }), h("span.note")];
    let isShown = false;
    await follow(job, ({ kind, state, result, error, progress: share }) => {
      if (this.job !== job) return false;
      if (!isShown) {
        isShown = true;
        this.source.open = false;
        fill(this.result);
        fill(this.bar, progress, text, button("Stop", () => stop(job)));
        this.result.before(this.bar);
      }
      progress.value = share;
      fill(text, `Reviewing: ${percent(share)}`);
      if (kind === "review" && result) {
        if (!view) fill(this.result, (view = new Reviewed(result, near, this.onretry)).element);
        else if (result.moves.length !== view.review.moves.length) view.update(result);
      } else if (result) fill(this.result, coached(result, this.onretry));
      if (error) complain(error);
      if (state !== "running") this.offerFiles(job, game, kind, state === "done" || (kind === "coaching" && result), view);
      return true;
    });
  }

  offerFiles(job, game, kind, isWhole, view) {
    const { format } = this.options.games[game];
    const file = (text, name, suffix) => button(text, () => download(`jobs/${job}/file?format=${suffix}`, `${name}.${suffix}`));
    fill(this.bar, isWhole && kind === "coaching" && [file("Save as a page", "report", "html"), file(`Download the puzzles (${format.toUpperCase()})`, "puzzles", format)]);
    if (isWhole) view?.actions.append(file("Save as a page", "review", "html"), file(`Save as ${format.toUpperCase()}`, "review", format));
  }
}
