// Whose games in an import to study, and what to make of them.

import { address, go, remember } from "../address.js";
import { action, field, fill, form, h, select } from "../dom.js";
import { GAMES, gameName, rulesName, typedRating } from "../games.js";
import { games, t } from "../words.js";
import { refreshActivity } from "./activity.js";
import { Refusal, complain, create } from "./api.js";
import { BOT_MINUTES } from "./findings.js";
import { options } from "./options.js";

const NAMES_SHOWN = 8;
/** From fewer games, a network learns little if it starts from nothing. */
const FEW_GAMES = 700;

const plain = (name) => name.normalize("NFKC").toLowerCase();

export function choicesForm({ id, request, result }, signal) {
  /** @type {Map<string, number>} Each name's games, of every kind. */
  const counts = new Map();
  for (const [name, count] of Object.values(result.names).flat()) counts.set(name, (counts.get(name) ?? 0) + count);
  const names = [...counts.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  const isOwner = (name) => (request.name ? plain(name) === plain(request.name) : name === names[0] && 2 * (counts.get(name) ?? 0) > result.games);
  const ticked = new Set(names.filter(isOwner));
  const [list, kinds, model] = [h("div.names"), h("div.fields.row"), h("div")];
  const filter = h("input", { type: "search", placeholder: t("Find a name"), "aria-label": t("Find a name"), oninput: drawNames });
  const rating = h("input", { placeholder: t("As in the records"), maxlength: 20 });
  const most = h("input", { type: "number", min: 1, max: 200, value: 20, required: true });
  const minutes = h("input", { type: "number", min: 0.01, max: 600, step: "any", value: 5, required: true });
  let [game, rules, base] = ["", "", ""];

  /** The ticked players' games of a kind, or everyone's. */
  const countOf = (kind) => (ticked.size ? result.names[kind].reduce((sum, [name, count]) => sum + (ticked.has(name) ? count : 0), 0) : result.kinds[kind]);

  function drawNames() {
    const matching = names.filter((name) => plain(name).includes(plain(filter.value))).slice(0, NAMES_SHOWN);
    const tick = (name) => (event) => (event.target.checked ? ticked.add(name) : ticked.delete(name), drawKinds());
    fill(list, [...new Set([...ticked, ...matching])].map((name) =>
      h("label.switch", {}, h("input", { type: "checkbox", checked: ticked.has(name), onchange: tick(name) }), name, h("span.note", {}, games(counts.get(name))))));
  }

  /** @param {string} [chosen] By default, the kind that they have most games of. */
  function drawKinds(chosen) {
    const own = Object.keys(result.kinds).filter(countOf).sort((a, b) => countOf(b) - countOf(a));
    game = chosen ?? own[0];
    const unruled = result.unruled && GAMES[game].hasPoints ? options.games[game].rules : [];
    [rules, base] = [unruled.find((name) => name === address().query.rules) ?? unruled[0] ?? "", ticked.size || countOf(game) < FEW_GAMES ? game : ""];
    const bases = options.models.filter((card) => card.game === game && !card.is_evaluator).map(({ name, title }) => [name, name === game ? t("The bundled model") : (title ?? name)]);
    fill(kinds,
      Object.keys(result.kinds).length > 1 && field(t("Game"), select(own.map((kind) => [kind, `${gameName(kind)} (${countOf(kind)})`]), game, drawKinds)),
      unruled.length > 0 && field(t("Rules, where a record names none"), select(unruled.map((name) => [name, rulesName(name)]), rules, (value) => remember({ rules: (rules = value) }))));
    fill(model, field(t("Start from"), select([...(ticked.size ? [] : [["", t("Nothing")]]), ...bases], base, (value) => (base = value))));
  }

  const start = (route, more) => create(route, { imported: id, player: [...ticked], game, ...more }, signal);
  const judged = () => ({ rating: typedRating(rating.value), rules: rules || null });
  const report = () => start("coachings", { ...judged(), games: Number(most.value) });
  const open = async (starting) => go(`jobs/${(await starting).job}`);

  /** A report is worth having even if there can be no bot. */
  async function withBot(starting) {
    const { job } = await starting;
    const refusal = await start("trainings", { minutes: BOT_MINUTES }).then(refreshActivity, (error) => (error instanceof Refusal ? error : Promise.reject(error)));
    if (refusal) addEventListener("hashchange", () => complain(refusal.message), { once: true });
    go(`jobs/${job}`);
  }

  drawNames();
  drawKinds();
  return h("section.panel", {},
    names.length > 0 && [
      h("h3", {}, t("Whose games? Tick every spelling of the name.")), names.length > NAMES_SHOWN && filter, list,
    ],
    kinds,
    names.length > 0 && form("form.stack", () => withBot(report()),
      h("div.fields.row", {}, field(t("Rating or rank"), rating), field(t("Latest games to review"), most)),
      h("div.actions", {},
        h("button.primary", {}, t("Report, puzzles and a bot")),
        action(t("Report and puzzles"), () => most.reportValidity() && open(report())),
        action(t("Scout as an opponent"), () => open(start("scoutings", judged()))))),
    h("h3", {}, t("Train a model: on the ticked player's moves, or else on everyone's")),
    form("form.fields.row", () => open(start("trainings", { minutes: Number(minutes.value), base: base || null })),
      model, field(t("Minutes"), minutes), h("button", {}, t("Train"))),
  );
}
