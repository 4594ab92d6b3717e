import * as address from "../address.js";
import { bring, button, byId, el, fill, pressable, save } from "../dom.js";
import { CHECKS } from "../examples.js";
import { blame } from "../faults.js";
import { offerExamples, onSubmit, sync } from "../form.js";
import { Panel } from "../panel.js";
import { acceptFiles } from "../upload.js";
import { bar, counted, marked, number, quote } from "../words.js";

const FIELDS = ["source", "text", "question"];
const SIGNS = { supported: "✓", contradicted: "✗", unverified: "?" };
const HEADINGS = {
  supported: "The source supports the text",
  contradicted: "The source contradicts the text",
  unverified: "The source does not bear all of the text out",
  abstained: "The text makes no claim",
};

const form = byId("case");
const outcome = new Panel("checked", "finding the claims");
const [reading, detail, source] = ["claims", "claim", "source"].map(byId);
let scrolledTo;

const open = ({ source, text, question }) => address.go({ source, text, question });

onSubmit(form, open);
for (const name of ["source", "text"]) acceptFiles(form.elements[name], ".txt,.md,.markdown,.html,.htm,.xhtml,.docx,.pdf");
offerExamples(form, byId("check-examples"), CHECKS, open, ({ name, question, text }) => [
  el("small", name),
  el("span.text", question && `${question} `, text),
]);

export default async function draw(params, overtaken) {
  for (const name of FIELDS) sync(form.elements[name], params[name]);
  if (params.question) form.querySelector("details").open = true;
  for (const field of address.lost) blame(byId("check"), { field, message: "this was too long for the address; paste it again" });
  const asked = Boolean(params.source || params.text) && !address.lost.length;
  const question = { source: params.source ?? "", text: params.text ?? "", question: params.question };
  const found = asked ? await outcome.load("page/check", question) : outcome.hide();
  if (overtaken()) return;
  byId("findings").hidden = !found?.claims.length;
  if (!found) return;

  const { claims } = found;
  if (outcome.draw(() => summary(found))) {
    fill(reading, claimsIn(params.text, claims));
    fill(byId("skipped"), found.skipped.length > 0 && `Not checked, as making no claim: ${found.skipped.map(({ text }) => quote(text)).join(" ")}`);
  }
  if (!claims.length) return;
  const worst = ["contradicted", "unverified", "supported"].map((label) => claims.findIndex((one) => one.label === label));
  const at = address.whole(params.claim, claims.length - 1, worst.find((first) => first >= 0));
  const passage = claims[at].evidence[address.whole(params.passage, claims[at].evidence.length - 1)];
  for (const one of reading.querySelectorAll(".claim")) one.setAttribute("aria-pressed", one.dataset.key === String(at));
  fill(detail, described(claims, at, params.text));
  detail.className = `card ${claims[at].label}`;
  showEvidence(params.source, claims[at], passage);
}

function choose(claim, passage) {
  scrolledTo = undefined;
  address.adjust({ claim, passage });
  requestAnimationFrame(() => bring(passage === undefined ? detail : source.parentElement, 420));
}

function summary({ label, unsure, support, claims, report }) {
  const count = (own) => claims.filter((one) => one.label === own).length;
  const tally = (own) => count(own) > 0 && el(`span.chip.${own}`, `${SIGNS[own]} ${number(count(own))} ${own}`);
  return el(
    `div.summary.${label}`,
    el(
      "div.stack",
      el("div.row", el("h2.label", HEADINGS[label]), unsure && el("span.chip.unsure", "unsure")),
      el("p.row", el("span.quiet", `${counted(claims.length, "claim")}:`), Object.keys(SIGNS).map(tally)),
    ),
    claims.length > 0 && el("div.stack", bar("support", support, label), el("p.hint", "The chance that the whole text is supported."), el("div.row.end", button(".small", () => save("check.html", "text/html", report), {}, "Save the report"))),
  );
}

const doubtedIn = (text, claim, first) => marked(text, claim.doubted, (words) => el("mark.doubted", words), first);

function claimsIn(text, claims) {
  const wrap = (words, { claim, at }) => {
    const attributes = { ...pressable(() => choose(at)), "data-key": at, title: claim.label };
    const first = claim.end - Array.from(words).length;
    return el(`span.claim.${claim.label}`, attributes, doubtedIn(words, claim, first), el("sup", { "aria-label": claim.label }, SIGNS[claim.label]));
  };
  return marked(text, claims.map((claim, at) => ({ start: claim.start, end: claim.end, claim, at })), wrap);
}

function described(claims, at, text) {
  const claim = claims[at];
  const turn = (by, sign, name) =>
    button(".small", () => choose((at + by + claims.length) % claims.length), { "aria-label": `${name} claim`, "data-key": name }, sign);
  const cited = (passage, number) => el("li", button("", () => choose(at, number), { "data-key": `passage ${number}` }, el("span.text", passage.text)));
  return [
    el(
      "div.head",
      el("div.row", el("h2.label", claim.label), claim.unsure && el("span.chip.unsure", "unsure"), el("span.quiet", `${Math.round(100 * claim.support)}% likely to be supported`)),
      claims.length > 1 && el("div.row", el("span.quiet", `claim ${at + 1} of ${claims.length}`), turn(-1, "‹", "Previous"), turn(1, "›", "Next")),
    ),
    el(
      "div.stack",
      el("p.text.said", doubtedIn(claim.text, claim, claim.start)),
      el("p.reason", claim.reason),
      claim.correction && el("p.correction", el("span.quiet", "The source would support: "), claim.correction),
      claim.evidence.length > 0 && [
        el("h3", claim.label === "unverified" ? "Nearest in the source" : "Evidence"),
        el("ul.picks.cited", claim.evidence.map(cited)),
      ],
      claim.label !== "supported" && el("div.row", button(".small", () => mend(text, claim), {}, "Edit these words")),
    ),
  ];
}

/** Selects the doubted words in the text's field, wherever typing has since moved their claim. */
function mend(text, claim) {
  const field = form.elements.text;
  const lengthTo = (offset) => Array.from(text).slice(0, offset).join("").length;
  const { start, end } = claim.doubted[0] ?? claim;
  const found = field.value === text ? lengthTo(claim.start) : field.value.indexOf(claim.text);
  const shift = found - lengthTo(claim.start);
  if (found >= 0) field.setSelectionRange(lengthTo(start) + shift, lengthTo(end) + shift);
  field.focus();
}

function showEvidence(text, claim, passage) {
  if (scrolledTo === (passage ?? claim)) return;
  scrolledTo = passage ?? claim;
  const wrap = (words, range) => el(`mark.${claim.label}.${range === passage ? "chosen" : ""}`, words);
  fill(source, marked(text, claim.evidence, wrap));
  const target = source.querySelector(".chosen") ?? source.querySelector("mark");
  if (target) source.scrollTo({ top: target.offsetTop - Math.max(source.clientHeight - target.offsetHeight, 0) / 2 });
}
