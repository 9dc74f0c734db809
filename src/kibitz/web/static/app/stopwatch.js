// The time of one turn. It passes only while the game is in sight and the server is answering.

import { isAnswering } from "./api.js";

const EVERY = 100;
/** A longer gap between two ticks is the machine's sleep. */
const LONGEST_GAP = 1500;

export class Stopwatch {
  /** @param {() => void} ontick @param {AbortSignal} signal */
  constructor(ontick, signal) {
    this.seconds = 0;
    this.isHeld = false;
    let [last, wasRunning] = [performance.now(), false];
    const tick = () => {
      const [now, isRunning] = [performance.now(), !document.hidden && isAnswering() && !this.isHeld];
      if (wasRunning && isRunning) this.seconds += Math.min(now - last, LONGEST_GAP) / 1000;
      [last, wasRunning] = [now, isRunning];
      ontick();
    };
    const timer = setInterval(tick, EVERY);
    document.addEventListener("visibilitychange", tick, { signal });
    signal.addEventListener("abort", () => clearInterval(timer));
  }
}
