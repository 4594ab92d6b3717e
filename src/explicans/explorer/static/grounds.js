// The two sentences, with a line between the words of each that decide the label.

import { attended, el, fill, pressable } from "./dom.js";
import { marked, quote } from "./words.js";

const RELATIONS = {
  follows: { tone: "entailment", words: "follows from" },
  clashes: { tone: "contradiction", words: "clashes with" },
  unsupported: { tone: "neutral", words: "is not stated in the premise" },
};
const PARTS = ["premise", "hypothesis"];
const watcher = new ResizeObserver((entries) => entries.forEach(({ target }) => target.link()));

/** `choose` is given the marked words that the user chose, with their `part`. */
export function grounds(row, choose) {
  const marks = new Map(); // by passage
  const sentence = (part) => {
    const ranges = row.grounds.filter((one) => one[part]).map((one) => ({ ...one[part], ground: one }));
    const wrap = (words, { ground }) => {
      const mark = el(`mark.ground.${RELATIONS[ground.relation].tone}`, pressable(() => choose({ ...ground[part], part })), words);
      for (const other of ranges.filter(({ start }) => start >= ground[part].start && start < ground[part].end)) {
        marks.set(other.ground[part], mark);
      }
      return mark;
    };
    return [el("dt", part), el("dd.text", marked(row[part], ranges, wrap))];
  };
  const lines = el("svg", { "aria-hidden": true });
  const picture = el("div.linked", el("dl", PARTS.map(sentence)), lines);
  const endsOf = (ground) => PARTS.map((part) => marks.get(ground[part]));
  picture.link = () => fill(lines, row.grounds.map((one) => line(picture, endsOf(one), RELATIONS[one.relation].tone)));
  watcher.disconnect();
  watcher.observe(picture);

  const said = (ground) => {
    const { tone, words } = RELATIONS[ground.relation];
    const light = (on) => endsOf(ground).forEach((mark) => mark?.classList.toggle("lit", on));
    const [premise, hypothesis] = PARTS.map((part) => ground[part] && quote(ground[part].text));
    return el(`li.${tone}`, attended(light), hypothesis, " ", el("b.label", words), premise && ` ${premise}`);
  };
  return el("div.grounds", picture, el("ul", { "aria-label": "The grounds" }, row.grounds.map(said)));
}

/** From under the premise's words to the top of the hypothesis's. */
function line(picture, [upper, lower], tone) {
  const [from, to] = [upper && [...upper.getClientRects()].at(-1), lower?.getClientRects()[0]];
  if (!from || !to) return undefined;
  const { left, top } = picture.getBoundingClientRect();
  const [[x, y], [endX, endY]] = [[from, from.bottom], [to, to.top]].map(([box, edge]) => [box.left + box.width / 2 - left, edge - top]);
  return el(`path.${tone}`, { d: `M${x} ${y}C${x} ${(y + endY) / 2} ${endX} ${(y + endY) / 2} ${endX} ${endY}` });
}
