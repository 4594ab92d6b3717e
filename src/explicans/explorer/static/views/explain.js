import * as address from "../address.js";
import { button, byId, el, fill, offer, pressable, roving } from "../dom.js";
import { PAIRS } from "../examples.js";
import { offerExamples, onSubmit, sync } from "../form.js";
import { grounds } from "../grounds.js";
import { hide, Panel } from "../panel.js";
import { wordsOf } from "../search.js";
import { bars, changed, marked, percent, signed, written } from "../words.js";

const LABELS = ["entailment", "neutral", "contradiction"];
const PARTS = ["premise", "hypothesis"];
const MEANINGS = {
  entailment: "The hypothesis follows",
  neutral: "The premise does not settle it",
  contradiction: "The two cannot both be true",
};
const BASES = {
  grounds: "A template, filled in with the words that decide the label.",
  unchecked: "Unchecked.",
  none: "No true case can be made for this label.",
};
const FULL_WEIGHT = 1; // in log odds; where no word reaches it, none is shown at full strength

const form = byId("pair");
const verdict = new Panel("verdict", "reading the pair and checking a reason");
const [comparison, cases, walk, samples] = [
  ["comparison", "comparing"],
  ["cases", "making each label’s case"],
  ["walk", "writing a draft at each stop"],
  ["samples", "writing and checking more reasons"],
].map(([id, doing]) => new Panel(id, doing, { quiet: true }));
let shown;

const pin = (pair) => address.adjust({ pinnedPremise: pair.premise, pinnedHypothesis: pair.hypothesis });

/** Whether one pair is a change to the other, and so worth comparing: it keeps a sentence, or most of the words. */
function isChangeOf(old, pair) {
  const [before, after] = [old, pair].map(({ premise, hypothesis }) => new Set(wordsOf(`${premise} ${hypothesis}`)));
  const kept = [...before].filter((word) => after.has(word)).length;
  return PARTS.some((part) => old[part] === pair[part]) || 2 * kept > Math.max(before.size, after.size);
}

onSubmit(form, (pair) => {
  const { pinnedPremise, pinnedHypothesis } = address.params;
  const stays = pinnedPremise && isChangeOf({ premise: pinnedPremise, hypothesis: pinnedHypothesis }, pair);
  address.go({ ...pair, ...(stays && { pinnedPremise, pinnedHypothesis }) });
});
byId("unpin").addEventListener("click", () => pin({}));
byId("resample").addEventListener("click", () =>
  address.adjust({ seed: address.whole(address.params.seed, 1e9) + 1 }),
);
for (const name of ["start", "end", "at"]) {
  byId(`walk-${name}`).addEventListener("input", (event) => address.adjust({ [name]: event.target.value }));
}
offerExamples(form, byId("pairs"), PAIRS, address.go, (pair) => PARTS.map((part) => [el("small", part), el("span.text", pair[part])]));

export default async function draw(params, overtaken) {
  const pair = { premise: params.premise ?? "", hypothesis: params.hypothesis ?? "" };
  for (const part of PARTS) sync(form.elements[part], pair[part]);
  if (PARTS.some((part) => pair[part] !== shown?.[part])) hide(comparison, cases, walk, samples); // they are of another pair
  shown = pair;
  const asked = Boolean(pair.premise || pair.hypothesis) && !address.isDraft();
  const row = asked ? await verdict.load("api/explain", pair) : verdict.hide();
  if (overtaken()) return;
  if (!row) return hide(comparison, cases, walk, samples);

  const pinned = params.pinnedPremise && { premise: params.pinnedPremise, hypothesis: params.pinnedHypothesis };
  const isPinned = Boolean(pinned) && PARTS.every((part) => pinned[part] === pair[part]);
  const edit = (word) => {
    if (!address.params.pinnedPremise) pin(pair);
    select(word, row[word.part]);
  };
  verdict.draw(() => summary(row, pair, isPinned, edit), isPinned);
  if (pinned && !isPinned) await compare(pinned, pair);
  else comparison.hide();
  if (overtaken()) return;

  const argued = await cases.load("page/cases", pair);
  if (overtaken()) return;
  if (!argued) return hide(walk, samples);
  const label = argued.argues && LABELS.includes(params.as) ? params.as : row.label;
  cases.draw(() => [choices(argued.cases, row, label), weights(row, argued.highlights[label], label, edit)], label);

  if (argued.walks) await slide(params, pair, row);
  else walk.hide();
  if (overtaken()) return;
  const seed = address.whole(params.seed, 1e9);
  const question = { pairs: [pair], samples: 4, label: argued.argues ? label : null, seed };
  const drawn = await samples.load("api/explain/batch", question);
  if (!drawn) return;
  const others = drawn.filter((one, at) => at && drawn.findIndex((first) => first.explanation === one.explanation) === at);
  samples.draw(() =>
    others.length
      ? el("ul.samples", others.map((one) => el(`li.${one.label}`, el("span.text", written(one.explanation)), basis(one))))
      : el("p.quiet", "Every sample gave the same explanation."),
  );
}

const basis = (row) => row.basis in BASES && el("small.quiet", ` ${BASES[row.basis]}`);

function summary(row, pair, isPinned, edit) {
  const toggle = () => pin(isPinned ? {} : pair);
  const [, [rival]] = Object.entries(row.probabilities).sort(([, one], [, other]) => other - one);
  return [
    el(
      `div.summary.${row.label}`,
      el(
        "div.stack",
        el("div.row", el("h2.label", row.label), row.unsure ? el("span.chip.unsure", "unsure") : el("span.quiet", MEANINGS[row.label])),
        el("p.text.large", written(row.explanation)),
        row.unsure && el("p.quiet", `The model is unsure: it may be ${rival} instead.`),
        basis(row),
      ),
      el(
        "div.stack",
        bars(row.probabilities),
        el("div.row.end", button(".small", toggle, { "aria-pressed": isPinned, "data-key": "pin" }, isPinned ? "Pinned: now change a word" : "Pin to compare")),
      ),
    ),
    row.grounds?.length > 0 && grounds(row, edit),
  ];
}

function choices(argued, row, chosen) {
  const choice = ([label, one]) =>
    button(
      `.tile.case.${label}`,
      () => address.adjust({ as: label, seed: undefined }),
      { "aria-pressed": label === chosen, "data-key": label },
      el("span.row", el("b.label", label), el("span.quiet", percent(row.probabilities[label]))),
      one.basis === "none"
        ? [el("span", BASES.none), el("small", "Its best try: ", el("i", written(one.explanation)))]
        : [el("span.text", written(one.explanation)), basis(one)],
    );
  return el("div.tiles", Object.entries(argued).map(choice));
}

function weights(row, words, label, edit) {
  const most = Math.max(FULL_WEIGHT, ...words.map((word) => Math.abs(word.weight)));
  const wrap = (text, word) => {
    const effect = `${signed(word.weight, 2)} to the log odds of ${label}`;
    const attributes = { vars: { strength: (Math.abs(word.weight) / most).toFixed(3) }, title: effect, ...pressable(() => edit(word)) };
    return el(word.weight < 0 ? "mark.against" : "mark", attributes, text);
  };
  const line = (part) => [el("dt", part), el("dd.text", marked(row[part], words.filter((word) => word.part === part), wrap))];
  return el(
    `div.weights.${label}`,
    el(
      "div.head",
      el("h2", `The words that mattered to ${label}`),
      el("span.quiet.key", el("mark", "for"), " ", el("mark.against", "against"), " Choose a word to change it."),
    ),
    roving(el("dl", PARTS.map(line))),
  );
}

/** Selects a word of `sent` in its field, ready to be typed over. Other words there may have changed since. */
function select({ part, start, text }, sent) {
  const field = form.elements[part];
  const placesIn = (whole) => {
    const apart = (at) => !/[\p{L}\p{N}]/u.test(whole.charAt(at));
    return [...Array(whole.length).keys()].filter((at) => whole.startsWith(text, at) && apart(at - 1) && apart(at + text.length));
  };
  const own = Array.from(sent).slice(0, start).join("").length;
  const [before, now] = [placesIn(sent), placesIn(field.value)];
  const nearest = now.toSorted((one, other) => Math.abs(one - own) - Math.abs(other - own))[0];
  const at = field.value === sent ? own : before.length === now.length ? now[before.indexOf(own)] : nearest;
  field.focus();
  if (at !== undefined) field.setSelectionRange(at, at + text.length);
}

async function compare(before, after) {
  const found = await comparison.load("page/compare", { before, after });
  if (!found) return;
  const label = (name) => el(`b.label.${name}`, name);
  const shift = `${found.from} ${signed(100 * found.shift)} points`;
  comparison.draw(() =>
    el(
      "dl",
      el("dt", "label"),
      el(
        "dd.row",
        label(found.from),
        found.label === found.from ? "stays" : ["becomes", label(found.label)],
        el("span.quiet", shift),
      ),
      [...PARTS, "explanation"].map((part) => [el("dt", part), el("dd.text", changed(found[part], true))]),
    ),
  );
}

async function slide(params, pair, row) {
  const start = LABELS.includes(params.start) ? params.start : row.label;
  const others = LABELS.filter((label) => label !== start);
  const end = others.includes(params.end) ? params.end : others.at(start === "entailment" ? -1 : 0);
  const at = address.whole(params.at, 10);
  offer(byId("walk-start"), LABELS.map((label) => [label, label]), start);
  offer(byId("walk-end"), others.map((label) => [label, label]), end);
  byId("walk-at").value = at;
  const stops = await walk.load("page/walk", { ...pair, start, end });
  if (!stops) return;
  fill(byId("walk-labels"), stops.map((stop) => el(`i.${stop.label}`)));
  const { label, runs } = stops[at];
  walk.draw(
    () => [
      el("p.text", changed(runs.filter(([, change]) => change !== "removed"))),
      el("p.quiet", `${10 * at}% of the way. This unchecked draft reads as a case for `, el(`b.label.${label}`, label)),
    ],
    at,
  );
}
