// Training a model on dropped records.

import { Refusal, complain, download, follow, post, stop } from "./api.js";
import { lineChart } from "./charts.js";
import { button, counted, field, fill, h, percent, select, stored, table } from "./dom.js";
import { dropZone, playerInput, whatWasRead } from "./dropping.js";

const saved = stored("training");
/** With fewer positions, a network learns little from nothing. */
const FEW_POSITIONS = 50_000;
/** @type {[string, string, (value: number) => string][]} */
const CURVES = [["top1", "Moves predicted", (share) => percent(share, share < 0.1 ? 1 : 0)], ["log_loss", "Log loss (lower is better)", (loss) => loss.toFixed(2)]];

const clock = (seconds) => `${Math.floor(Math.round(seconds) / 60)}:${String(Math.round(seconds) % 60).padStart(2, "0")}`;

export class Train {
  constructor(options, onplay) {
    this.options = options;
    this.onplay = onplay;
    this.choices = h("div");
    this.run = h("section.panel", { hidden: true });
    this.element = h("div.stack.narrow", {},
      h("section.panel", {}, h("h2", {}, "Teach it your games"),
        dropZone((upload, contents) => this.offer(upload, contents)), this.choices),
      this.run,
    );
  }

  async resume() {
    const work = saved.get();
    if (!work) return;
    await this.watch(work).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      saved.set(null);
    });
  }

  offer(upload, contents) {
    const [game] = Object.keys(contents.kinds);
    const { input: player, choices } = playerInput("trained-players", contents.players, { placeholder: "Everyone" });
    const minutes = h("input", { type: "number", min: 0.01, max: 600, step: "any", value: 5, required: true });
    const bases = this.options.models.filter((card) => card.game === game && !card.is_evaluator).map(({ name }) => [name, name === game ? `The bundled ${game} model` : name]);
    const base = select([["", "Nothing (for one player, the bundled model)"], ...bases], contents.positions < FEW_POSITIONS ? game : "", () => null);
    const onsubmit = async (event) => {
      event.preventDefault();
      const request = { upload, minutes: Number(minutes.value), player: player.value.trim() || null, base: base.value || null };
      const work = { job: (await post("trainings", request)).job, game, seconds: 60 * request.minutes };
      complain(null);
      saved.set(work);
      await this.watch(work);
    };
    fill(this.choices, whatWasRead(contents), h("form.fields.row", { onsubmit },
      field("Play like", player), choices, field("Start from", base), field("Minutes", minutes), h("button.primary", {}, "Train"),
    ));
  }

  async watch({ job, game, seconds }) {
    const [status, curves, notes] = [h("p.status", { role: "status" }), h("div.pair"), h("ul.note")];
    const [progress, pace, outcome] = [h("progress", { "aria-label": "Training" }), h("span.note"), h("div")];
    const actions = h("div.actions", {}, progress, pace, button("Stop and keep it", () => stop(job)));
    fill(this.run, status, actions, outcome, curves, notes);
    await follow(job, ({ state, result, error, progress: share }) => {
      const { points = [], messages = [], report, model } = result ?? {};
      const last = points.at(-1);
      const stage = !last ? "Reading the games…" : share < 1 ? "Training…" : "Saving and scoring…";
      const text = state === "running" ? stage : (error ?? (report ? `Saved as ${result.saved}` : "Stopped before it had learnt anything."));
      this.run.hidden = false;
      if (status.textContent !== text) fill(status, text);
      status.classList.toggle("blunder", Boolean(error));
      progress.value = share;
      fill(pace, last && `${counted(last.samples, "position")}, ${clock(last.seconds_left)} left`);
      fill(notes, messages.filter((message) => !message.endsWith("...")).map((message) => h("li", {}, message)));
      fill(curves, points.length > 1 && CURVES.filter(([key]) => last[key] !== null).map(([key, title, yText]) =>
        lineChart(title, [{ points: points.slice(points.length > 20 ? 2 : 0).map((point) => [point.seconds, point[key]]) }], { xText: clock, yText, xEnd: seconds }),
      ));
      if (state === "running") return;
      fill(actions, report && [
        button("Play it", () => this.onplay(game, model), { class: "primary" }),
        button("Download", () => download(`jobs/${job}/file?format=kibitz`, `${model}.kibitz`)),
      ]);
      fill(outcome, report && scores(report));
    });
  }
}

function scores({ validation, person }) {
  if (person?.is_base) return h("p", {}, `Training did not predict ${person.name} any better, so this bot is the model that it began as.`);
  if (person && !person.measured_games) return h("p", {}, "Measuring how like the player it is takes 100 games.");
  if (!person && !validation) return h("p", {}, "There were too few games to hold any back for a test.");
  const [model, other, baseline] = person
    ? [person.top1, "The model it began as", person.base_top1]
    : [validation.top1, "A random move", validation.baseline];
  const games = counted(person ? person.measured_games : validation.games, "game");
  return table([`In ${games} that it never saw`, "This model", other], [["Moves predicted", percent(model, 1), percent(baseline, 1)]]);
}
