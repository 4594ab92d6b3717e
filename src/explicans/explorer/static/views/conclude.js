import * as address from "../address.js";
import { attended, button, byId, el, fill, offer } from "../dom.js";
import { STEPS } from "../examples.js";
import { FieldList } from "../fields.js";
import { filled, keepTyped, onSubmit, showResults, sync } from "../form.js";
import { hide, Panel } from "../panel.js";
import { wordsOf } from "../search.js";
import { bar, capital, quote, roleName, roleOption, roleWords, ruleWords, span, written } from "../words.js";

const [FEWEST, MOST] = [2, 5];
const CORE = ["ARG0", "V", "ARG1", "ARG2"];
const HUES = [6, 5, 3, 2, 4].map((series) => `series-${series}`); // by premise; the first are those that no role has

const [form, fix] = [byId("step"), byId("fix")];
const [conclusion, trace] = [new Panel("conclusion", "writing and verifying"), new Panel("trace", "taking the step on codes", { quiet: true })];
const fields = new FieldList(byId("premises"), byId("add-premise"), {
  fewest: FEWEST,
  most: MOST,
  describe: (at, count) => ({
    label: `Premise ${at + 1}`,
    name: `p${at + 1}`,
    rows: 2,
    "data-field": `premises.${at}`,
    "data-empty": `write premise ${at + 1}${count > FEWEST ? ", or remove it" : "; a conclusion needs two"}`,
  }),
});

const typed = () => fields.fields.map((field) => field.value);

function premisesOf(params) {
  const given = Array.from({ length: MOST }, (_, at) => params[`p${at + 1}`]).filter(Boolean);
  return given.length || address.isDraft() ? [...given, "", ""].slice(0, Math.max(given.length, FEWEST)) : STEPS[0];
}

/** A fixed role belongs to one step, and goes with it. */
function open(premises, changes = {}) {
  const kept = String(premises) === String(premisesOf(address.params)) ? address.under("fix.") : {};
  const fixes = Object.entries({ ...kept, ...changes }).map(([role, text]) => [`fix.${role}`, text]);
  address.go(Object.fromEntries([...premises.map((text, at) => [`p${at + 1}`, text]), ...fixes]));
}

/** With the premises that are on screen, sent or not. */
const setFix = (role, text) => filled(form) && open(typed(), { [role]: text });

function example(premises) {
  const run = () => (keepTyped(form), open(premises), showResults(form));
  return el("li", button("", run, {}, el("span.text", premises.join("\n"))));
}

onSubmit(form, () => open(typed()));
onSubmit(fix, ({ role, text }) => setFix(role, text.trim()));
offer(fix.elements.role, CORE.map(roleOption), CORE[0]);
fill(byId("step-examples"), STEPS.map(example));

export default async function draw(params, overtaken) {
  const [premises, fixed] = [premisesOf(params), address.under("fix.")];
  const isFixed = Object.keys(fixed).length > 0;
  fields.show(premises);
  sync(fix.elements.text);
  fill(byId("fixes"), Object.entries(fixed).map(fixedRole));
  if (address.isDraft()) return hide(conclusion, trace);

  const found = await conclusion.load("page/conclude", { premises });
  if (overtaken()) return;
  if (!found || conclusion.draw(() => answer(found))) trace.hide();
  if (!found?.conclusion.follows && !(found && isFixed)) return trace.hide();
  const traced = await trace.load("page/trace", { premises, fixed });
  if (traced) trace.draw(() => onCodes(traced, found.conclusion, isFixed));
}

function fixedRole([role, text]) {
  const clear = button(".small", () => setFix(role, undefined), { "aria-label": `Clear the fixed ${roleName(role)}` }, "Clear");
  return el("li.row", el("span", roleWords(role), ` is fixed as ${quote(text)}`), clear);
}

/** A draft that does not follow is put away, so that it is not taken for the answer. */
function answer(found) {
  const { text, follows, confidence, reason, unsure, rule, unused } = found.conclusion;
  if (!follows) {
    return [
      el("div.stack", el("h2.label.unverified", unsure ? "Cannot tell" : "Nothing follows"), el("p.reason", `${capital(reason)}.`)),
      el("details", el("summary", "The draft that was refused"), el("div.stack", el("p.text.quiet", written(text)), origins(found))),
    ];
  }
  const [isSound, spare] = [rule !== "informal", unused.map((at) => `premise ${at + 1}`).join(", ")];
  return [
    el(
      "div.stack",
      el(`h2.label.${isSound ? "supported" : "likely"}`, isSound ? "It follows that" : "It seems to follow that"),
      el("p.text.large", written(text)),
      el("p.rule", isSound ? ["By ", el("b", rule), `, a sound step: ${ruleWords(rule)}.`] : ["An ", el("b", rule), " step: a model accepts it, but logic alone does not give it."]),
      !isSound && bar("confidence", confidence, "likely"),
      spare && el("p.quiet", `Not needed: ${spare}.`),
    ),
    origins(found),
  ];
}

const originOf = (part) => (part.fixed ? "fixed by you" : part.premise === null ? "added" : `from premise ${part.premise + 1}`);

/** The premises above the conclusion. Pointing at a part, or focusing it, lights the span that it came from. */
function origins({ conclusion: { parts, follows }, premises }) {
  const sources = premises.map((spans) => spans.filter(({ text }) => wordsOf(text).length).map((one) => ({ role: one.role, element: span(one) })));
  const sourcesOf = (part) => sources[part.premise]?.filter((one) => one.role === part.source_role) ?? [];
  const used = new Set(parts.flatMap(sourcesOf));
  for (const one of sources.flat()) one.element.classList.toggle("unused", !used.has(one));

  const traced = (part) => {
    const light = (on) => sourcesOf(part).forEach((one) => one.element.classList.toggle("lit", on));
    return span(part, attended(light), el("em", originOf(part)));
  };
  return el(
    "dl.origins",
    sources.map((spans, at) => [el("dt", `premise ${at + 1}`), el("dd.spans.text", spans.map((one) => one.element))]),
    el("dt", follows ? "therefore" : "draft"),
    el("dd.spans.text.parts", parts.map(traced)),
  );
}

/** How the codes gave a conclusion. It is no second answer, so one that fails is put away unless the user shaped it. */
function onCodes(traced, answered, isFixed) {
  const { text, follows, reason } = traced.conclusion;
  const decoded = ["The new code decodes to ", el("span.text", quote(text))];
  if (follows) return [blocks(traced), el("p.quiet.read", text === answered.text ? "The new code decodes to the answer." : [decoded, ", which passes the check too."])];
  const refused = [blocks(traced), el("p.quiet.read", decoded, `, which is refused: ${reason}.`)];
  return isFixed ? refused : [el("p.quiet", "No operation on codes takes this step."), el("details", el("summary", "The nearest try"), el("div.stack", refused))];
}

/** A row for each code and a column for each block. Words keep their premise's colour wherever they go. */
function blocks({ conclusion: { parts }, premises, blocks: names }) {
  const blockOf = (role) => (CORE.includes(role) && names.includes(role) ? role : "other");
  const columns = [...CORE, "other"].filter((name) => [parts, ...premises].flat().some(({ role }) => blockOf(role) === name));
  const cells = (spans, show) => columns.map((name) => el("td", { "data-block": roleName(name) }, spans.filter(({ role }) => blockOf(role) === name).map(show)));
  const given = (at) => ({ role, text }) => {
    const isTaken = parts.some((part) => part.premise === at && part.source_role === role);
    return el(`span.span.${HUES[at]}.${isTaken ? "" : "unused"}`, el("span.text", text));
  };
  const taken = (part) => {
    const moved = part.premise !== null && blockOf(part.source_role) !== blockOf(part.role);
    const origin = moved ? `moved from the ${roleName(blockOf(part.source_role))} of premise ${part.premise + 1}` : originOf(part);
    return el(`span.span.${HUES[part.premise] ?? ""}`, el("span.text", part.text), el("em", origin));
  };
  const row = (name, own) => el("tbody", el("tr", el("th", { colspan: columns.length, scope: "rowgroup" }, name)), el("tr", own));
  return el(
    "table.blocks",
    el("thead", el("tr", columns.map((name) => el("th", { scope: "col" }, roleWords(name))))),
    premises.map((spans, at) => row(`premise ${at + 1}`, cells(spans, given(at)))),
    row("the new code", cells(parts, taken)),
  );
}
