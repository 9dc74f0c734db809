// The choice of a new game: which one, against whom, and on what terms.

import { field, fill, h, select, titled } from "./dom.js";
import { GAMES, other, typedRating } from "./games.js";

const LEVELS = ["beginner", "casual", "club", "strong", "expert"];
const CLOCKS = [["", "None"], ["3+2", "3 min + 2 s"], ["5+3", "5 min + 3 s"], ["10+5", "10 min + 5 s"], ["15+10", "15 min + 10 s"], ["30+20", "30 min + 20 s"]];
const HANDICAPS = {
  香落ち: "Lance", 角落ち: "Bishop", 飛車落ち: "Rook", 飛香落ち: "Rook and lance", 二枚落ち: "Two pieces",
  四枚落ち: "Four pieces", 六枚落ち: "Six pieces", 八枚落ち: "Eight pieces", 十枚落ち: "Ten pieces",
};

export function usualSetup(options, game = "chess", model = game) {
  const card = options.models.find(({ name }) => name === model);
  const strength = card.heads.length < 2 ? "best" : card.person ? "imitate" : "2";
  const [rules, size] = GAMES[game].hasPoints ? [card.rules ?? "freestyle", card.size] : [null, null];
  return { game, model, strength, rating: 1500, side: GAMES[game].first, start: null, rules, size, clock: "" };
}

/** As a request for a move states it. */
export function strengthOf({ strength, rating }) {
  return { best: {}, imitate: { imitate: true }, rating: { rating } }[strength] ?? { level: Number(strength) };
}

export function opponentName(options, { game, model, strength, rating }) {
  const name = options.models.find((card) => card.name === model)?.person ?? (model === game ? "kibitz" : model);
  return { best: name, imitate: name, rating: `${name} ${rating}` }[strength] ?? `${name} level ${strength}`;
}

export function setupForm(options, initial, onstart) {
  let setup = { ...initial };
  const form = h("form.fields", { onsubmit: (event) => (event.preventDefault(), onstart(setup)) });
  const choice = (text, key, choices, change = (value) => ({ [key]: value })) => {
    const control = select(choices, setup[key] ?? "", (value) => {
      setup = { ...setup, ...change(value) };
      draw();
      form.elements[key].focus();
    });
    control.name = key;
    return field(text, control);
  };

  function draw() {
    const { game, model } = setup;
    const { first, hasPoints, hasRanks } = GAMES[game];
    const { rules, starts } = options.games[game];
    // The bundled evaluator is kibitz at its best, and no opponent of its own.
    const cards = options.models.filter((card) => card.game === game && card.name !== `${game}-nnue`);
    const card = cards.find(({ name }) => name === model);
    const strengths = card.heads.length < 2 ? [] : [
      ...LEVELS.slice(0, options.levels).map((word, index) => [index + 1, `Level ${index + 1}: ${word}`]),
      ...(hasRanks ? [["rating", "A rating or rank…"]] : card.ratings.length ? [["rating", "A rating…"]] : []),
      ["imitate", card.person ? `Like ${card.person}` : "Like the games it learnt from"],
    ];
    const handicaps = Object.keys(HANDICAPS).filter((name) => starts[name]).map((name) => [starts[name], `${HANDICAPS[name]} ${name}`]);
    const rating = hasRanks ? { placeholder: "1500, 3 kyu or 1 dan" } : { type: "number", min: 600, max: 2200, step: 50 };
    fill(
      form,
      choice("Game", "game", Object.keys(options.games).map((name) => [name, titled(name)]), (value) => usualSetup(options, value)),
      choice("Opponent", "model", cards.map(({ name, person }) => [name, name === game ? "kibitz" : person ? `${person} (${name})` : name]),
        (value) => ({ model: value, strength: usualSetup(options, game, value).strength })),
      choice("Strength", "strength", [...strengths, ["best", "Its best"]]),
      setup.strength === "rating" && field(hasRanks ? "Rating or rank" : "Rating",
        h("input", { ...rating, required: true, value: setup.rating, oninput: (event) => (setup.rating = typedRating(event.target.value)) })),
      choice("You play", "side", [[first, `${titled(first)} (first)`], [other(first), titled(other(first))]]),
      handicaps.length > 0 && choice("White's handicap", "start", [["", "None"], ...handicaps], (value) => ({ start: value || null })),
      hasPoints && choice("Rules", "rules", rules.map((name) => [name, titled(name)])),
      hasPoints && choice("Board", "size", [...new Set([9, 13, 15, 19, 20, card.size])].map((size) => [size, `${size} × ${size}`]), (value) => ({ size: Number(value) })),
      choice("Clock", "clock", CLOCKS),
      h("button.primary", {}, "Start the game"),
    );
  }
  draw();
  return form;
}
