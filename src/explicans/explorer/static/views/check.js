import * as address from "../address.js";
import { bring, button, byId, centre, el, fill, pressable, save } from "../dom.js";
import { CHECKS } from "../examples.js";
import { FieldList } from "../fields.js";
import { offerExamples, onSubmit, sync } from "../form.js";
import { Panel } from "../panel.js";
import { acceptFiles, fileOf, nameFile } from "../upload.js";
import { bar, changed, counted, listed, marked, number, quote } from "../words.js";

const MOST = 100; // sources
const SIGNS = { supported: "✓", contradicted: "✗", unverified: "?", miscited: "!" };
const HEADINGS = {
  supported: "The source supports the text",
  miscited: "The source supports the text, but not as it is cited",
  contradicted: "The source contradicts the text",
  unverified: "The source does not bear all of the text out",
  abstained: "The text makes no claim",
};

const form = byId("case");
const outcome = new Panel("checked", "finding the claims");
const [reading, detail, source] = ["claims", "claim", "source"].map(byId);
let scrolledTo, opened;

/** In the address: source, source2 and so on, and likewise file. */
const keyOf = (stem, at) => (at ? stem + (at + 1) : stem);

const sources = new FieldList(byId("sources"), byId("add-source"), {
  fewest: 1,
  most: MOST,
  describe: (at, count) => ({
    label: count > 1 ? `Source ${at + 1}` : "Source",
    name: keyOf("source", at),
    rows: count > 1 ? 3 : 9,
    class: "lines",
    "data-field": `sources.${at}`,
    "data-empty": `paste the source, or ${count > 1 ? "remove it" : "open a file"}`,
    ...(count === 1 && { "data-subject": "the source" }),
  }),
  prepare: (field) => acceptFiles(field, "source", () => sources.add()),
});

function typed() {
  const files = sources.fields.map((field, at) => [keyOf("file", at), fileOf(field)]);
  return Object.fromEntries([...new FormData(form), ...files]);
}

onSubmit(form, () => address.go(typed()));
acceptFiles(form.elements.text, "text");
offerExamples(form, byId("check-examples"), CHECKS, ({ name, ...state }) => address.go(state), ({ name, question, text }) => [
  el("small", name),
  el("span.text", question && `${question} `, text),
], typed);

/** A supported claim whose citation is wrong has not passed. */
const toneOf = ({ label, miscited }) => (label === "supported" && miscited ? "miscited" : label);

export default async function draw(params, overtaken) {
  const places = [...Array(MOST).keys()].filter((at) => params[keyOf("source", at)]);
  const [texts, names] = ["source", "file"].map((stem) => places.map((at) => params[keyOf(stem, at)] ?? ""));
  if (sources.show(texts)) sources.fields.forEach((field, at) => nameFile(field, names[at]));
  for (const name of ["text", "question"]) sync(form.elements[name], params[name]);
  if (params.question) form.querySelector("details").open = true;
  const asked = Boolean(texts.length || params.text) && !address.isDraft();
  const question = { sources: texts.length ? texts : [""], names, text: params.text ?? "", question: params.question };
  const found = asked ? await outcome.load("page/check", question) : outcome.hide();
  if (overtaken()) return;
  byId("findings").hidden = !found?.claims.length;
  if (!found) return;

  const { claims, passages } = found;
  if (outcome.draw(() => summary(found))) {
    fill(reading, claimsIn(params.text, claims));
    fill(byId("claim-count"), claims.length > 1 && `Choose one of its ${number(claims.length)} claims`);
    fill(byId("skipped"), found.skipped.length > 0 && `Not checked, as making no claim: ${found.skipped.map(({ text }) => quote(text)).join(" ")}`);
    scrolledTo = opened = undefined;
  }
  if (!claims.length) return;
  const at = address.whole(params.claim, claims.length - 1, worstOf(claims));
  const passage = claims[at].evidence[address.whole(params.passage, claims[at].evidence.length - 1)];
  for (const one of reading.querySelectorAll(".claim")) one.setAttribute("aria-pressed", one.dataset.key === String(at));
  if (opened !== claims[at]) centre(reading, reading.querySelector("[aria-pressed=true]"));
  opened = claims[at];
  fill(detail, described(found, at));
  detail.className = `card ${toneOf(claims[at])}`;
  showEvidence(passages, claims[at], passage);
}

/** The first with the gravest fault. If none has a fault, the one in most doubt. */
function worstOf(claims) {
  const faulty = ["contradicted", "unverified", "miscited"].map((tone) => claims.findIndex((one) => toneOf(one) === tone));
  const least = Math.min(...claims.map(({ support }) => support));
  return [...faulty, claims.findIndex(({ unsure, support }) => unsure && support === least)].find((at) => at >= 0) ?? 0;
}

function choose(claim, passage) {
  scrolledTo = undefined;
  address.adjust({ claim, passage });
  requestAnimationFrame(() => bring(passage === undefined ? detail : source.parentElement, 420));
}

function summary({ label, unsure, support, passes, claims, report }) {
  const tone = toneOf({ label, miscited: !passes });
  const count = (own) => claims.filter((one) => (own === "miscited" ? one.miscited : one.label === own)).length;
  const tally = (own) => count(own) > 0 && el(`span.chip.${own}`, `${SIGNS[own]} ${number(count(own))} ${own === "miscited" ? "of them " : ""}${own}`);
  const corrected = claims.filter(({ correction }) => correction);
  const actions = [
    corrected.length > 1 && button(".small.accept", () => accept(corrected), {}, `Accept all ${corrected.length} corrections`),
    button(".small", () => save("check.html", "text/html", report), {}, "Save the report"),
  ];
  return el(
    `div.summary.${tone}`,
    el(
      "div.stack",
      el("div.row", el("h2.label", HEADINGS[tone]), unsure && el("span.chip.unsure", "unsure")),
      el("p.row", el("span.quiet", `${counted(claims.length, "claim")}:`), Object.keys(SIGNS).map(tally)),
    ),
    claims.length > 0 && el("div.stack", bar("support", support, tone), el("p.hint", "The chance that its weakest claim is supported."), el("div.row.end", actions)),
  );
}

const doubtedIn = (text, claim, first) => marked(text, claim.doubted, (words) => el("mark.doubted", words), first);

function claimsIn(text, claims) {
  const wrap = (words, { claim, at }) => {
    const [tone, first] = [toneOf(claim), claim.end - Array.from(words).length];
    const said = claim.unsure ? `${tone}, but unsure` : tone;
    const sign = el("sup", { "aria-label": said }, SIGNS[tone], claim.unsure && " unsure");
    return el(`span.claim.${tone}.${claim.unsure ? "unsure" : ""}`, { ...pressable(() => choose(at)), "data-key": at, title: said }, doubtedIn(words, claim, first), sign);
  };
  return marked(text, claims.map((claim, at) => ({ start: claim.start, end: claim.end, claim, at })), wrap);
}

const badge = (passages, at) => passages[at].name && el("b.badge", { title: passages[at].name }, at + 1);

function described({ claims, passages }, at) {
  const claim = claims[at];
  const turn = (by, sign, name) =>
    button(".small", () => choose((at + by + claims.length) % claims.length), { "aria-label": `${name} claim`, "data-key": name }, sign);
  const cited = (passage, number) =>
    el("li", button("", () => choose(at, number), { "data-key": `passage ${number}` }, badge(passages, passage.source), el("span.text", passage.text)));
  const marks = [claim.unsure && el("span.chip.unsure", "unsure"), claim.miscited && el("span.chip.miscited", "miscited")];
  return [
    el(
      "div.head",
      el("div.row", el("h2.label", claim.label), marks, el("span.quiet", `${Math.round(100 * claim.support)}% likely to be supported`)),
      claims.length > 1 && el("div.row", el("span.quiet", `claim ${at + 1} of ${claims.length}`), turn(-1, "‹", "Previous"), turn(1, "›", "Next")),
    ),
    el(
      "div.stack",
      el("p.text.said", doubtedIn(claim.text, claim, claim.start)),
      claim.cited.length > 0 && el("p.quiet.cites", `It cites ${claim.cited.length > 1 ? "passages" : "passage"} ${listed(claim.cited.map(String))}.`),
      el("p.reason", claim.reason),
      claim.correction && [el("h3", "The source would support"), el("p.correction.text", changed(claim.changes, true))],
      toneOf(claim) !== "supported" &&
        el("div.row", claim.correction && button(".small.primary.accept", () => accept([claim]), {}, "Accept the correction"), button(".small", () => mend(claim), {}, "Edit these words")),
      claim.evidence.length > 0 && [
        el("h3", claim.label === "unverified" ? "Nearest in the source" : "Evidence"),
        el("ul.picks.cited", claim.evidence.map(cited)),
      ],
    ),
  ];
}

/** From the server's code points in the text that was sent, to the field's units. */
const lengthTo = (offset) => Array.from(address.params.text).slice(0, offset).join("").length;

/** Puts their corrections into the text, and checks it again. It is not offered while the form has other text. */
function accept(claims) {
  const replaced = (text, { start, end, correction }) => text.slice(0, lengthTo(start)) + correction + text.slice(lengthTo(end));
  address.go({ ...typed(), text: claims.toSorted((one, other) => other.start - one.start).reduce(replaced, address.params.text) });
  bring(outcome.element);
}

/** Selects the doubted words in the text's field, wherever typing has since moved their claim. */
function mend(claim) {
  const field = form.elements.text;
  const { start, end } = claim.doubted[0] ?? claim;
  const found = field.value === address.params.text ? lengthTo(claim.start) : field.value.indexOf(claim.text);
  const shift = found - lengthTo(claim.start);
  if (found >= 0) field.setSelectionRange(lengthTo(start) + shift, lengthTo(end) + shift);
  field.focus();
}

function showEvidence(passages, claim, chosen) {
  if (scrolledTo === (chosen ?? claim)) return;
  scrolledTo = chosen ?? claim;
  const wrap = (words, range) => el(`mark.${claim.label}.${range === chosen ? "chosen" : ""}`, words);
  const shown = ({ name, text }, at) => [
    name && el("h3", badge(passages, at), ` ${name}`, claim.cited.includes(at + 1) && el("span.chip", "cited")),
    marked(text, claim.evidence.filter((one) => one.source === at), wrap),
  ];
  fill(source, passages.map(shown));
  centre(source, source.querySelector(".chosen") ?? source.querySelector("mark"));
}
