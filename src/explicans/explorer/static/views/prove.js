import * as address from "../address.js";
import { button, byId, el, fill, save } from "../dom.js";
import { PROOFS } from "../examples.js";
import { filled, offerExamples, onSubmit, sync } from "../form.js";
import { Panel } from "../panel.js";
import { highlighted } from "../search.js";
import { constant } from "../server.js";
import { acceptFiles } from "../upload.js";
import { bar, capital, counted, listed, percent, quote, ruleWords, term } from "../words.js";

const STATES = { verified: "informal", weak: "! informal, weak", failed: "✗ not verified" };
const TONES = { proved: "supported", disproved: "contradicted", likely: "likely", unknown: "unverified" };
const SIDE_BY_SIDE = 4; // facts; a tree with more is drawn as an outline

const form = byId("problem");
const [proof, changes] = [new Panel("proof", "choosing facts"), byId("struck")];

const linesOf = (text = "") => [...new Set(text.split("\n").map((line) => line.trim().replace(/\s+/g, " ")).filter(Boolean))];
const bare = (fact) => fact.toLowerCase().replace(/\.$/, "");

/** What was struck out or added does not carry over to another source of facts, or to a new problem. */
function open({ hypothesis, from, facts }, change = {}) {
  const old = address.params;
  const isNew = (from || undefined) !== old.from || (hypothesis !== old.hypothesis && facts !== (old.facts ?? ""));
  const { without, added } = isNew ? {} : old;
  const lists = Object.entries({ without, added }).map(([name, text]) => [name, (change[name] ?? Array.from)(linesOf(text)).join("\n")]);
  address.go({ hypothesis, from, facts, ...Object.fromEntries(lists) });
}

/** `change` has a function from the old list to the new, for `without` or `added`. */
function reopen(change) {
  const values = filled(form);
  if (values) open(values, change);
}

const less = (fact) => (facts) => facts.filter((one) => bare(one) !== bare(fact));

/** One that was struck out is put back. The user's own facts gain a line, and the corpus a list beside it. */
function add(fact) {
  const values = filled(form);
  if (!values) return;
  if (linesOf(address.params.without).some((one) => bare(one) === bare(fact))) open(values, { without: less(fact) });
  else if (values.from === "corpus") open(values, { added: (facts) => [...facts, fact] });
  else open({ ...values, facts: `${values.facts.trimEnd()}\n${fact}` });
}

onSubmit(form, open);
acceptFiles(form.elements.facts, "facts");
form.elements.from.addEventListener("input", showSource);
constant("page/status").then((status) => {
  if (status) form.querySelector("[value=corpus]").textContent = `the corpus, ${status.corpus}`;
  const examples = PROOFS.filter(({ corpus }) => !corpus || corpus === status?.corpus);
  offerExamples(form, byId("prove-examples"), examples, ({ corpus, ...state }) => address.go(state), ({ hypothesis, corpus, facts }) => [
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
  const asked = Boolean(params.hypothesis) && !address.isDraft();
  const [without, added] = [params.without, params.added].map((text) => (asked ? linesOf(text) : []));
  showChanges(without, added);

  const question = { hypothesis: params.hypothesis, facts: fromCorpus ? null : (params.facts ?? ""), without, added };
  const found = asked ? await proof.load("page/prove", question) : proof.hide();
  if (!found) return;
  proof.draw(() => [summary(found), needed(found), tree(found)]);
  if (found.struck.length === without.length) return;
  address.note({ without: found.struck.join("\n") }); // the others are no longer among the facts
  showChanges(found.struck, added);
}

function showChanges(without, added) {
  const line = (tag, list, action) => (fact) =>
    el("li.row", el(`${tag}.text`, fact), button(".small", () => reopen({ [list]: less(fact) }), { "aria-label": `${action}: ${fact}`, "data-key": fact }, action));
  changes.hidden = !without.length && !added.length;
  fill(changes.querySelector("h2"), capital(listed([without.length && "struck out", added.length && "added"].filter(Boolean))));
  fill(changes.querySelector("ul"), added.map(line("ins", "added", "Take away")), without.map(line("del", "without", "Put back")));
}

const nodesOf = (node) => [node, ...node.premises.flatMap(nodesOf)];

function summary({ label, confidence, missing, needs, remarks, struck, tree: root, svg }) {
  const failed = nodesOf(root).filter((node) => node.state === "failed").length;
  const why = () => {
    if (label === "proved") return "It follows from these facts by logic alone.";
    if (label === "disproved") return "Its denial follows from these facts by logic alone.";
    if (label === "likely") return "A model accepts every step, but logic alone does not give it. Read it before you trust it.";
    if (needs.length) return "The facts leave it open. That does not make it false.";
    const fault = missing.length ? `No fact in the best tree covers ${listed(missing.map(quote))}` : `${counted(failed, "step")} of the best tree could not be verified`;
    return `${fault}. That does not make it false.`;
  };
  return el(
    `div.summary.${TONES[label]}`,
    el("div.stack", el("h2.label", capital(label)), el("p", why()), struck.length > 0 && el("p.quiet", `This is without ${counted(struck.length, "fact")} that you struck out.`), remarks.map((remark) => el("p", `${capital(remark)}.`))),
    el(
      "div.stack",
      label === "likely" && bar("weakest step", confidence, TONES[label]),
      el("div.row.end", button(".small", () => save("proof.svg", "image/svg+xml", svg), {}, "Save the picture")),
    ),
  );
}

function needed({ needs }) {
  const facts = needs.map((need) => `${capital(need)}.`);
  const line = (fact) => el("li.row", el("span.text", fact), button(".small", () => add(fact), { "aria-label": `Add and prove again: ${fact}` }, "Add and prove again"));
  return facts.length > 0 && el("div.needs.stack", el("h3", `It would be proved with ${facts.length > 1 ? "all of these" : "this"}, if true`), el("ul.stack", facts.map(line)));
}

function tree({ label, tree: root, missing }) {
  const branch = (node) => el("li", node.state ? step(node, node === root ? missing : []) : fact(node), node.state && el("ul", node.premises.map(branch)));
  const few = nodesOf(root).filter((node) => !node.state).length <= SIDE_BY_SIDE;
  return [
    label === "unknown" && el("h3", "The best try, which is no proof"),
    el(few ? "ul.proof.spread" : "ul.proof", { "aria-label": "Each statement, above those that it rests on" }, branch(root)),
  ];
}

function step({ name, text, confidence, state, rule, fault }, missing) {
  const standing = () => {
    if (missing.length) return "✗ words not covered";
    if (state === "sound") return `✓ ${rule}`;
    if (state === "blocked") return `${rule}, on a failed step`;
    return state === "failed" ? STATES.failed : `${STATES[state]} · ${percent(confidence)}`;
  };
  return el(
    `div.node.${state}`,
    el(
      "div.row",
      el("small.quiet", name.startsWith("int") ? [`step ${name.slice(3)}`, term(name)] : name),
      el("small.label", { title: capital(ruleWords(rule)) }, standing()),
    ),
    el("p.text", highlighted(text, missing.join(" "), (word) => el("mark.doubted", word))),
    fault && el("small", `${capital(fault)}.`),
  );
}

function fact({ name, text }) {
  const remove = () => {
    const isAdded = linesOf(address.params.added).includes(text);
    reopen(isAdded ? { added: less(text) } : { without: (facts) => [...less(text)(facts), text] });
    changes.querySelector("li:last-child button")?.focus({ preventScroll: true });
  };
  return el(
    "div.node.fact",
    el("div.row", el("small.quiet", `fact ${name.slice(4)}`, term(name)), button(".small", remove, { "aria-label": `Strike out: ${text}` }, "Strike out")),
    el("p.text", text),
  );
}
