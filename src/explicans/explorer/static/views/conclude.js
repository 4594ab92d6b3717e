import * as address from "../address.js";
import { attended, button, byId, el, fill, offer } from "../dom.js";
import { STEPS } from "../examples.js";
import { filled, markUnsent, onSubmit, showResults, sync } from "../form.js";
import { Panel } from "../panel.js";
import { constant } from "../server.js";
import { bar, capital, quote, roleName, roleOption, roleWords, span, written } from "../words.js";

const [FEWEST, MOST] = [2, 5];
const FIXABLE = ["ARG0", "V", "ARG1", "ARG2"];

const [form, fix] = [byId("step"), byId("fix")];
const [conclusion, trace] = [new Panel("conclusion", "writing and verifying"), new Panel("trace", "assembling and verifying")];
let shown;

const fields = () => [...form.querySelectorAll("textarea")];
const typed = () => fields().map((field) => field.value);

function open(premises, fixed = address.under("fix.")) {
  const fixes = Object.entries(fixed).map(([role, text]) => [`fix.${role}`, text]);
  address.go(Object.fromEntries([...premises.map((text, at) => [`p${at + 1}`, text]), ...fixes]));
}

/** With the premises that are on screen, sent or not. */
const setFix = (role, text) => filled(form) && open(typed(), { ...address.under("fix."), [role]: text });

function showFields(premises) {
  const field = (text, at) => {
    const advice = premises.length > FEWEST ? `write premise ${at + 1}, or remove it` : `write premise ${at + 1}; a conclusion needs two`;
    const about = { "data-field": `premises.${at}`, "data-subject": `premise ${at + 1}`, "data-empty": advice };
    const remove = () => reshape(typed().toSpliced(at, 1), Math.max(at - 1, 0));
    return el(
      "div.field",
      el("label", `Premise ${at + 1}`, el("textarea", { rows: 2, required: "", "data-key": at, ...about })),
      premises.length > FEWEST && button(".plain.small.corner", remove, { "aria-label": `Remove premise ${at + 1}` }, "Remove"),
    );
  };
  fill(byId("premises"), premises.map(field));
  fields().forEach((one, at) => sync(one, premises[at]));
  byId("add-premise").disabled = premises.length >= MOST;
}

function reshape(premises, focused) {
  showFields(premises);
  form.toggleAttribute("data-reshaped", true);
  markUnsent(form);
  fields().at(focused).focus();
}

onSubmit(form, () => open(typed()));
onSubmit(fix, ({ role, text }) => setFix(role, text.trim()));
offer(fix.elements.role, FIXABLE.map(roleOption), FIXABLE[0]);
byId("add-premise").addEventListener("click", () => reshape([...typed(), ""], -1));
fill(
  byId("step-examples"),
  STEPS.map((premises) => el("li", button("", () => (open(premises, {}), showResults(form)), {}, el("span.text", premises.join("\n"))))),
);

export default async function draw(params, overtaken) {
  const given = Array.from({ length: MOST }, (_, at) => params[`p${at + 1}`]).filter(Boolean);
  const premises = given.length ? [...given, ""].slice(0, Math.max(given.length, FEWEST)) : STEPS[0];
  const fixed = address.under("fix.");
  if (shown !== address.visit()) {
    form.removeAttribute("data-reshaped");
    showFields(premises);
  }
  shown = address.visit();
  sync(fix.elements.text);
  fill(byId("fixes"), Object.entries(fixed).map(fixedRole));

  const status = await constant("page/status");
  if (overtaken()) return;
  for (const kind of ["concluder", "tracer"]) byId(`${kind}-name`).textContent = status?.models[kind] ?? "";
  let found;
  if (!status?.one_concluder) {
    found = await conclusion.load("api/conclude", { premises });
    if (overtaken()) return;
    if (!found) return trace.hide();
    conclusion.draw(() => summary(found));
  }
  const traced = await trace.load("page/trace", { premises, fixed });
  if (!traced) return;
  const failed = found?.follows ? "This way gives no conclusion" : undefined;
  trace.draw(() => summary(traced.conclusion, failed, origins(traced)));
}

function fixedRole([role, text]) {
  const clear = button(".small", () => setFix(role, undefined), { "aria-label": `Clear the fixed ${roleName(role)}` }, "Clear");
  return el("li.row", el("span", roleWords(role), ` is fixed as ${quote(text)}`), clear);
}

/** A draft that does not follow is put away, so that it is not taken for the answer. */
function summary({ text, follows, confidence, reason, unsure, rule, unused = [] }, failed = unsure ? "Cannot tell" : "Nothing follows", parts) {
  if (follows) {
    const said = el("div.stack", el("h3.label.supported", "It follows that"), el("p.text.large", written(text)));
    const spare = unused.length ? ` Not needed: ${unused.map((at) => `premise ${at + 1}`).join(", ")}.` : "";
    const basis = rule === "informal" ? bar("confidence", confidence, "supported") : el("p", `By ${rule}, a sound step.${spare}`);
    return [el("div.summary", said, basis), parts];
  }
  return [
    el("div.stack", el("h3.label.unverified", failed), el("p.reason", `${capital(reason)}.`)),
    el("details", el("summary", "The draft that was refused"), el("div.stack", el("p.text.quiet", written(text)), parts)),
  ];
}

/** The premises above the conclusion. Pointing at a part, or focusing it, lights the span that it came from. */
function origins({ conclusion: { parts, follows }, premises }) {
  const sources = premises.map((spans) => spans.map((one) => ({ role: one.role, element: span(one) })));
  const sourcesOf = (part) => sources[part.premise]?.filter((one) => one.role === part.source_role) ?? [];
  const used = new Set(parts.flatMap(sourcesOf));
  for (const one of sources.flat()) one.element.classList.toggle("unused", !used.has(one));

  const traced = (part) => {
    const origin = part.fixed ? "fixed by you" : part.premise === null ? "added" : `from premise ${part.premise + 1}`;
    const light = (on) => sourcesOf(part).forEach((one) => one.element.classList.toggle("lit", on));
    return span(part, attended(light), el("em", origin));
  };
  return el(
    "dl.origins",
    sources.map((spans, at) => [el("dt", `premise ${at + 1}`), el("dd.spans.text", spans.map((one) => one.element))]),
    el("dt", follows ? "therefore" : "draft"),
    el("dd.spans.text.parts", parts.map(traced)),
  );
}
