// Where a review or a report that was saved as one file begins.

import { coached } from "./coached.js";
import { pictures } from "./pieces.js";
import { Reviewed } from "./reviewed.js";
import { scouted } from "./scouted.js";

const VIEWS = { review: (review) => new Reviewed(review).element, report: coached, "scouting report": scouted };

const saved = JSON.parse(document.getElementById("review")?.textContent ?? "");
Object.assign(pictures, saved.pieces);
document.querySelector("main")?.append(VIEWS[saved.kind](saved));
