import * as address from "../address.js";
import { button, byId, el, fill, save } from "../dom.js";
import { PROOFS } from "../examples.js";
import { blame } from "../faults.js";
import { filled, offerExamples, onSubmit, sync } from "../form.js";
import { Panel } from "../panel.js";
import { highlighted } from "../search.js";
import { constant } from "../server.js";
import { acceptFiles } from "../upload.js";
import { bar, capital, counted, listed, quote, term } from "../words.js";

const STATES = { verified: "✓ verified", weak: "! weak step", failed: "✗ not verified" };
const TONES = { proved: "supported", disproved: "contradicted", likely: "unverified", unknown: "unverified" };
const SIDE_BY_SIDE = 4; // facts; a tree with more is drawn as an outline

const form = byId("problem");
const [proof, struck] = [new Panel("proof", "choosing facts"), byId("struck")];

const linesOf = (text = "") => text.split("\n").map((line) => line.trim().replace(/\s+/g, " ")).filter(Boolean);

/** A fact stays struck out for as long as it is among the facts. */
function open({ hypothesis, from, facts }, without = linesOf(address.params.without)) {
  const own = new Set(linesOf(facts));
  const kept = from === "corpus" ? without : without.filter((fact) => own.has(fact));
  address.go({ hypothesis, from, facts, without: kept.join("\n") });
}

function strike(change) {
  const values = filled(form);
  if (values) open(values, change(linesOf(address.params.without)));
}

onSubmit(form, open);
acceptFiles(form.elements.facts, ".txt,.md,.html,.docx,.pdf,.csv,.tsv,.jsonl,.json,.xlsx,.parquet");
form.elements.from.addEventListener("input", showSource);
constant("page/status").then((status) => {
  if (status) form.querySelector("[value=corpus]").textContent = `the corpus, ${status.corpus}`;
  const examples = PROOFS.filter(({ corpus }) => !corpus || corpus === status?.corpus);
  offerExamples(form, byId("prove-examples"), examples, (problem) => open(problem, []), ({ hypothesis, corpus, facts }) => [
    el("span.text", hypothesis),
    el("small", `from ${corpus ? "the corpus" : counted(linesOf(facts).length, "fact")}`),
  ]);
});

function showSource() {
  form.elements.facts.closest(".field").hidden = form.elements.from.value === "corpus";
}

export default async function draw(params) {
  const fromCorpus = params.from === "corpus";
  for (const name of ["hypothesis", "facts"]) sync(form.elements[name], params[name]);
  sync(form.elements.from, fromCorpus ? "corpus" : "");
  showSource();
  const lost = address.lost.some((field) => blame(byId("prove"), { field, message: "these were too long for the address; paste them again" }));
  const asked = Boolean(params.hypothesis) && !lost;
  const without = linesOf(params.without);
  struck.hidden = !asked || !without.length;
  fill(struck.querySelector("ul"), without.map(struckOut));

  const question = { hypothesis: params.hypothesis, facts: fromCorpus ? null : linesOf(params.facts), without };
  const found = asked ? await proof.load("page/prove", question) : proof.hide();
  if (found) proof.draw(() => [summary(found), tree(found)]);
}

function struckOut(fact) {
  const restore = () => strike((facts) => facts.filter((one) => one !== fact));
  return el("li.row", el("del.text", fact), button(".small", restore, { "aria-label": `Put back: ${fact}`, "data-key": fact }, "Put back"));
}

const nodesOf = (node) => [node, ...node.premises.flatMap(nodesOf)];

function summary({ label, confidence, missing, needs, remarks, tree: root, svg }) {
  const count = (state) => nodesOf(root).filter((node) => node.state === state).length;
  const lacking = needs.length ? ` It would be proved if ${needs.join(" and ")}.` : "";
  const why = () => {
    if (label === "proved") return "It follows from these facts by logic alone.";
    if (label === "disproved") return "Its denial follows from these facts by logic alone.";
    if (label === "likely") return `A model accepts every step, but logic alone does not give it. Read it before you trust it.${lacking}`;
    if (lacking) return `The facts leave it open.${lacking}`;
    const fault = missing.length ? `No fact in the best tree covers ${listed(missing.map(quote))}` : `${counted(count("failed"), "step")} of the best tree could not be verified`;
    return `${fault}. That does not make it false.`;
  };
  return el(
    `div.summary.${TONES[label]}`,
    el("div.stack", el("h2.label", capital(label)), el("p", why()), remarks.map((remark) => el("p", `${capital(remark)}.`))),
    el(
      "div.stack",
      label === "likely" && bar("weakest step", confidence, TONES[label]),
      el("div.row.end", button(".small", () => save("proof.svg", "image/svg+xml", svg), {}, "Save the picture")),
    ),
  );
}

function tree({ tree: root, missing }) {
  const branch = (node) => el("li", node.state ? step(node, node === root ? missing : []) : fact(node), node.state && el("ul", node.premises.map(branch)));
  const few = nodesOf(root).filter((node) => !node.state).length <= SIDE_BY_SIDE;
  return el(few ? "ul.proof.spread" : "ul.proof", { "aria-label": "Each statement, above those that it rests on" }, branch(root));
}

function step({ name, text, confidence, state, rule, fault }, missing) {
  const last = !name.startsWith("int");
  const standing = state === "sound" ? `✓ ${rule}` : `${STATES[state]} · ${Math.round(100 * confidence)}%`;
  return el(
    `div.node.${state}`,
    el(
      "div.row",
      el("small.quiet", last ? name : [`step ${name.slice(3)}`, term(name)]),
      el("small.label", missing.length ? "✗ words not covered" : standing),
    ),
    el("p.text", highlighted(text, missing.join(" "), (word) => el("mark.doubted", word))),
    fault && el("small", `${capital(fault)}.`),
  );
}

function fact({ name, text }) {
  const remove = () => {
    strike((facts) => [...facts, text]);
    struck.querySelector("li:last-child button")?.focus({ preventScroll: true });
  };
  return el(
    "div.node.fact",
    el("div.row", el("small.quiet", `fact ${name.slice(4)}`, term(name)), button(".small", remove, { "aria-label": `Strike out: ${text}` }, "Strike out")),
    el("p.text", text),
  );
}
