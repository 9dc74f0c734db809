// A game against a model. All of it is kept in the browser, and the server only answers questions.

import { Refusal, complain, download, post } from "./api.js";
import { Board } from "./board.js";
import { button, fill, h, stored, titled } from "./dom.js";
import { GAMES, other } from "./games.js";
import { showInsight } from "./insight.js";
import { MoveList } from "./moves.js";
import { letteringButton } from "./pieces.js";
import { opponentName, setupForm, strengthOf, usualSetup } from "./setup.js";

const ENDINGS = { five: "five in a row", time: "on time", foul: "a forbidden move" };
const DRAWS = { agreement: "agreed", time: "time ran out, but the other side cannot mate" };
const LEAST_SECONDS = 0.35;
const saved = stored("game");

export class Play {
  constructor(options, onreview) {
    this.options = options;
    this.board = new Board((move) => this.play(move));
    this.list = new MoveList((ply) => this.show(ply));
    this.bars = [h("div.player"), h("div.player")];
    this.status = h("p.status", { role: "status" });
    this.actions = h("div.actions");
    this.insight = h("div.insight");
    this.onreview = onreview;
    this.chooser = h("details.panel", {}, h("summary", {}, "New game"), (this.form = h("div")));
    this.thinks = h("input", { type: "checkbox", checked: stored("thinks").get(), onchange: () => this.toggle() });
    const typed = h("input", { "aria-label": "Type a move", placeholder: "Type a move", autocomplete: "off", maxlength: 20 });
    const onsubmit = (event) => {
      event.preventDefault();
      this.play(typed.value.trim());
      typed.value = "";
    };
    this.element = h("div.table", {},
      h("div.stage", {}, this.bars[0], this.board.element, this.bars[1]),
      h("div.side", {},
        this.chooser,
        h("section.panel", {}, this.status, this.list.element, this.actions, h("form", { onsubmit }, typed)),
        h("section.panel", {}, h("label.switch", {}, this.thinks, "Show what the network thinks"), this.insight),
      ),
    );
    /** Each rises when answers that are on their way become stale. */
    this.version = this.view = 0;
    this.game = this.state = /** @type {any} */ (null);
    this.tickedAt = performance.now();
    setInterval(() => this.tick(), 200);
  }

  async resume() {
    const game = saved.get();
    try {
      if (game && !this.options.models.some(({ name }) => name === game.setup.model)) game.setup.model = game.setup.game;
      if (game) return await this.begin(game);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof TypeError)) throw error;
    }
    await this.start(usualSetup(this.options));
    this.chooser.open = true;
  }

  /** @param {string[]} moves They have been played already, and cannot be taken back. */
  start(setup, moves = []) {
    const [minutes] = setup.clock.split("+").map(Number);
    const clocks = minutes ? { black: 60 * minutes, white: 60 * minutes } : null;
    this.chooser.open = false;
    return this.begin({ setup, moves, given: moves.length, near: setup.side, clocks, result: null });
  }

  async begin(game) {
    const { setup } = game;
    const onstart = (chosen) => this.start(chosen);
    await this.settle(game);
    // A position from a review is no handicap that the form offers.
    const isOffered = Object.values(this.options.games[setup.game].starts).includes(setup.start);
    const usual = usualSetup(this.options, setup.game);
    const offered = { ...setup, start: isOffered ? setup.start : null, rules: usual.rules && (setup.rules ?? usual.rules) };
    fill(this.form, setupForm(this.options, offered, onstart));
  }

  position(moves = this.game.moves, { game, start, rules, size } = this.game.setup) {
    return { game, start, rules, size, moves };
  }

  get result() {
    return this.game.result ?? this.state.outcome;
  }

  get isMine() {
    return !this.result && this.state.turn === this.game.setup.side;
  }

  /** Makes `game` the current one, if the server finds its moves legal and it is still wanted. */
  async settle(game, isWanted = () => true) {
    const state = await post("position", this.position(game.moves, game.setup));
    if (!isWanted()) return;
    Object.assign(this, { state, game: { ...game, moves: state.moves }, tickedAt: performance.now() });
    saved.set(this.game);
    complain(null);
    this.version += 1;
    this.show(state.moves.length);
    if (!this.result && !this.isMine) this.reply(this.version);
  }

  /** @param {?string} offer The side that offers a draw with this move. */
  async move(text, offer = null) {
    const { moves, clocks, setup } = this.game;
    const { turn } = this.state;
    const later = clocks && { ...clocks, [turn]: clocks[turn] + Number(setup.clock.split("+")[1]) };
    // A new game, or an undo, may overtake the move.
    const { version } = this;
    await this.settle({ ...this.game, moves: [...moves, text], clocks: later, offer }, () => version === this.version);
  }

  async play(text) {
    if (!text || !this.isMine) return;
    if (this.state.forbidden.includes(text.toLowerCase())) return complain(`${text} is forbidden to Black.`);
    const { offer, setup } = this.game;
    await this.move(text, offer === setup.side ? offer : null);
  }

  get timeControl() {
    const [minutes, increment] = this.game.setup.clock.split("+").map(Number);
    return minutes ? `${60 * minutes}+${increment}` : null;
  }

  async reply(version) {
    const { setup, clocks, offer } = this.game;
    const began = performance.now();
    const asked = { ...this.position(), model: setup.model, ...strengthOf(setup), time_control: this.timeControl, clocks: clocks ?? {} };
    if (offer === setup.side && (await post("draw", asked)).accepts) return version === this.version && this.end("agreement", "draw");
    const { move, resigns, offers_draw, seconds } = await post("move", asked);
    // Short of time, it does not pause for show.
    const least = Math.min(LEAST_SECONDS, (clocks?.[this.state.turn] ?? Infinity) / 100);
    await new Promise((resume) => setTimeout(resume, began + 1000 * Math.max(seconds, least) - performance.now()));
    if (version !== this.version) return;
    await (resigns ? this.end("resignation", setup.side) : this.move(move, offers_draw ? other(setup.side) : null));
  }

  drawButton() {
    const { offer, setup } = this.game;
    if (!this.options.games[setup.game].agrees_draws) return null;
    if (this.isMine && offer === other(setup.side)) return button("Accept the draw", () => this.end("agreement", "draw"), { class: "primary" });
    return button("Offer a draw", () => this.settle({ ...this.game, offer: setup.side }), { disabled: !this.isMine || Boolean(offer) });
  }

  end(ending, winner) {
    this.game.result = { winner, ending };
    return this.settle(this.game);
  }

  /** The moves to keep, so that it is the user's turn before their last move. */
  get undone() {
    const length = this.game.moves.length - (this.state.turn === this.game.setup.side ? 2 : 1);
    return length >= this.game.given ? this.game.moves.slice(0, length) : null;
  }

  async hint() {
    const { view } = this;
    const { move } = await post("move", { ...this.position(), seconds: 0.5 });
    if (view !== this.view) return;
    this.board.mark([{ move, kind: "better" }]);
    fill(this.status, `Try ${this.state.legal[move]}.`);
  }

  toggle() {
    stored("thinks").set(this.thinks.checked);
    this.show(this.list.ply);
  }

  get names() {
    const { setup } = this.game;
    return { [setup.side]: "You", [other(setup.side)]: opponentName(this.options, setup) };
  }

  get record() {
    const { setup } = this.game;
    const { level, rating } = strengthOf(setup);
    const [levels, ratings] = [level, rating].map((each) => (each ? { [other(setup.side)]: each } : {}));
    return { ...this.position(), ...this.result, players: this.names, levels, ratings, time_control: this.timeControl };
  }

  async show(ply) {
    const view = ++this.view;
    const { moves, near, setup } = this.game;
    const isLatest = ply === moves.length;
    const position = this.position(moves.slice(0, ply));
    const state = isLatest ? this.state : await post("position", position);
    if (view !== this.view) return;
    this.board.show(state, near, isLatest && this.isMine ? Object.keys(state.legal) : []);
    this.list.show(setup.game, this.state.opening, this.state.notations, ply);
    this.showPlayers();
    this.showActions(isLatest);
    if (!this.thinks.checked || state.outcome) return void fill(this.insight);
    if (isLatest && !this.isMine && !this.result) return;
    const card = this.options.models.find(({ name }) => name === setup.model);
    const { rating } = strengthOf(setup);
    const question = { ...position, model: setup.model, rating };
    await showInsight(this.insight, this.board, state, question, card, () => view === this.view);
  }

  showActions(isLatest) {
    const { result, game, undone } = this;
    const last = this.state.notations.at(-1);
    const endings = result?.winner === "draw" ? DRAWS : ENDINGS;
    const ending = result && (endings[result.ending] ?? result.ending.replaceAll("-", " "));
    const verdict = result && (result.winner === "draw" ? "A draw" : result.winner === game.setup.side ? "You won" : "You lost");
    const offered = game.offer ? (game.offer === game.setup.side ? " Your offer of a draw goes with it." : " A draw is offered.") : "";
    fill(this.status, result ? `${verdict}: ${ending}.` : this.isMine ? `Your move${last ? `, after ${last}` : ""}.${offered}` : "Thinking…");
    const flip = () => {
      game.near = other(game.near);
      saved.set(game);
      this.show(this.list.ply);
    };
    const name = `game.${this.options.games[game.setup.game].format}`;
    const focused = [...this.actions.children].indexOf(document.activeElement);
    fill(this.actions,
      button("Undo", () => this.settle({ ...game, moves: undone, result: null, offer: null }), { disabled: !undone }),
      button("Hint", () => this.hint(), { disabled: !this.isMine || !isLatest }),
      button("Flip", flip),
      this.drawButton(),
      button("Resign", () => this.end("resignation", other(game.setup.side)), { disabled: Boolean(result) }),
      button("Download", () => download("record", name, this.record)),
      button("Review", () => this.onreview(this.record, game.setup.side), { disabled: !game.moves.length, class: result && "primary" }),
      GAMES[game.setup.game].hand && letteringButton(() => this.show(this.list.ply)),
    );
    this.actions.children[focused]?.focus();
  }

  showPlayers() {
    const { near, clocks } = this.game;
    [other(near), near].forEach((colour, index) => {
      const seconds = clocks && Math.ceil(Math.max(clocks[colour], 0));
      const isRunning = !this.result && this.state.turn === colour;
      fill(this.bars[index],
        h(`span.dot.${colour}`, { title: titled(colour) }), h("b", {}, this.names[colour]),
        clocks && h(`span.clock${isRunning ? ".running" : ""}`, { role: "timer" }, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`),
      );
    });
  }

  /** The clocks stand still while the page is closed, or shows something else. */
  tick() {
    const seconds = (performance.now() - this.tickedAt) / 1000;
    this.tickedAt = performance.now();
    if (!this.game?.clocks || this.result || !this.element.offsetParent) return;
    const { turn } = this.state;
    this.game.clocks[turn] -= seconds;
    saved.set(this.game);
    if (this.game.clocks[turn] <= 0) this.end("time", this.state.winner_on_time);
    this.showPlayers();
  }
}
