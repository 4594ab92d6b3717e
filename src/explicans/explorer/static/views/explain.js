import * as address from "../address.js";
import { button, byId, el, fill, offer, onSubmit, sync } from "../dom.js";
import { Panel } from "../panel.js";
import { bars, changed, percent, signed, written } from "../words.js";

const LABELS = ["entailment", "neutral", "contradiction"];
const PARTS = ["premise", "hypothesis"];
const EXAMPLES = [
  ["A woman is slicing tomatoes in a small kitchen.", "A person is preparing food."],
  ["Two boys are racing their bicycles down a hill.", "The boys are asleep in their beds."],
  ["An old man is reading a newspaper on a park bench.", "The man is waiting for his daughter."],
  ["A brown dog leaps over a fallen tree.", "An animal is jumping."],
  ["A girl in a yellow raincoat is splashing in a puddle.", "The girl is wearing a blue swimsuit."],
  ["A band is playing on a stage at night.", "The band is playing its most famous song."],
].map(([premise, hypothesis]) => ({ premise, hypothesis }));
const BASES = {
  grounds: "Stated from the grounds.",
  unchecked: "Unchecked.",
  none: "No true case can be made for this label.",
};
const FULL_WEIGHT = 1; // in log odds; where no word reaches it, none is shown at full strength

const form = byId("pair");
const verdict = new Panel("verdict");
const [comparison, cases, walk, samples] = ["comparison", "cases", "walk", "samples"].map(
  (id) => new Panel(id, { quiet: true }),
);

function open({ premise, hypothesis }) {
  const { pinnedPremise, pinnedHypothesis } = address.params;
  for (const part of PARTS) form.elements[part].synced = undefined;
  address.go({ premise, hypothesis, pinnedPremise, pinnedHypothesis });
}

const pin = (pair) => address.adjust({ pinnedPremise: pair.premise, pinnedHypothesis: pair.hypothesis });

onSubmit(form, open);
byId("next-pair").addEventListener("click", () => {
  const shown = EXAMPLES.findIndex(({ premise }) => premise === address.params.premise);
  open(EXAMPLES[(shown + 1) % EXAMPLES.length]);
});
byId("unpin").addEventListener("click", () => pin({}));
byId("resample").addEventListener("click", () =>
  address.adjust({ seed: address.whole(address.params.seed, 1e9) + 1 }),
);
for (const name of ["start", "end", "at"]) {
  byId(`walk-${name}`).addEventListener("input", (event) => address.adjust({ [name]: event.target.value }));
}
fill(
  byId("pairs"),
  EXAMPLES.map((pair) =>
    button(".tile", () => open(pair), {}, PARTS.map((part) => [el("small", part), el("span.text", pair[part])])),
  ),
);

export default async function draw(params, overtaken) {
  const pair = { premise: params.premise ?? "", hypothesis: params.hypothesis ?? "" };
  for (const part of PARTS) sync(form.elements[part], pair[part]);
  const asked = Boolean(pair.premise || pair.hypothesis);
  byId("welcome").hidden = asked;
  const row = asked ? await verdict.load("api/explain", pair) : verdict.hide();
  if (overtaken()) return;
  if (!row) return [comparison, cases, walk, samples].forEach((panel) => panel.hide());

  const pinned = params.pinnedPremise && { premise: params.pinnedPremise, hypothesis: params.pinnedHypothesis };
  const isPinned = Boolean(pinned) && PARTS.every((part) => pinned[part] === pair[part]);
  verdict.draw(() => summary(row, pair, isPinned), isPinned);
  if (pinned && !isPinned) await compare(pinned, pair);
  else comparison.hide();
  if (overtaken()) return;

  const argued = await cases.load("page/cases", pair);
  if (overtaken()) return;
  if (!argued) return [walk, samples].forEach((panel) => panel.hide());
  const label = argued.argues && LABELS.includes(params.as) ? params.as : row.label;
  const edit = (word) => editWord(word, pair, pinned);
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
      : el("p.quiet", "Every sample of z gave the same explanation."),
  );
}

const basis = (row) => row.basis in BASES && el("small.quiet", ` ${BASES[row.basis]}`);

function summary(row, pair, isPinned) {
  const toggle = () => pin(isPinned ? {} : pair);
  return el(
    `div.summary.${row.label}`,
    el(
      "div",
      el(
        "div.row",
        el("h2.label", row.label),
        row.unsure && el("b", "but unsure"),
        button(".small", toggle, { "aria-pressed": isPinned, "data-key": "pin" }, isPinned ? "Pinned" : "Pin to compare"),
        isPinned && el("span.quiet", "Now change a word and press Enter."),
      ),
      el("p.text.large", written(row.explanation)),
      basis(row),
    ),
    bars(row.probabilities),
  );
}

function choices(argued, row, chosen) {
  const choice = ([label, one]) =>
    button(
      `.tile.case.${label}`,
      () => address.adjust({ as: label, seed: undefined }),
      { "aria-pressed": label === chosen, "data-key": label },
      el("span.row", el("b.label", label), el("span.quiet", percent(row.probabilities[label]))),
      el("span.text", written(one.explanation)),
      basis(one),
    );
  return el("div.tiles", Object.entries(argued).map(choice));
}

function weights(row, words, label, edit) {
  const most = Math.max(FULL_WEIGHT, ...words.map((word) => Math.abs(word.weight)));
  const line = (part) => {
    const letters = Array.from(row[part]); // offsets count code points
    let done = 0;
    const marked = words
      .filter((word) => word.part === part)
      .map((word) => {
        const gap = letters.slice(done, word.start).join("");
        done = word.end;
        const before = letters.slice(0, word.start).join("");
        const attributes = {
          vars: { strength: (Math.abs(word.weight) / most).toFixed(3) },
          title: `${signed(word.weight, 2)} to the log odds of ${label}. Click to change this word.`,
          onclick: () => edit({ ...word, whole: row[part], start: before.length }),
        };
        return [gap, el(word.weight < 0 ? "mark.against" : "mark", attributes, word.text)];
      });
    return [el("dt", part), el("dd.text", marked, letters.slice(done).join(""))];
  };
  return el(
    `div.weights.${label}`,
    el(
      "div.head",
      el("h2", `The words that mattered to ${label}`),
      el("span.quiet.key", el("mark", "for"), " ", el("mark.against", "against")),
    ),
    el("dl", PARTS.map(line)),
  );
}

/** Pins the result, if none is pinned, and selects the word in its field, ready to be typed over. */
function editWord({ part, whole, start, text }, pair, pinned) {
  if (!pinned) pin(pair);
  const field = form.elements[part];
  field.value = whole;
  field.focus();
  field.setSelectionRange(start, start + text.length);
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
  const { label, probabilities, runs } = stops[at];
  walk.draw(
    () => [
      el("p.text", changed(runs.filter(([, change]) => change !== "removed"))),
      el("p.quiet", `${10 * at}% of the way, z reads as `, el(`b.label.${label}`, label), ` (${percent(probabilities[label])})`),
    ],
    at,
  );
}
