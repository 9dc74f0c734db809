// Where a review that was saved as one file begins.

import { pictures } from "./pieces.js";
import { Reviewed } from "./reviewed.js";

const review = JSON.parse(document.getElementById("review")?.textContent ?? "");
Object.assign(pictures, review.pieces);
document.querySelector("main")?.append(new Reviewed(review).element);
