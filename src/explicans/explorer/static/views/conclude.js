import * as address from "../address.js";
import { button, byId, el, fill, onSubmit, sync } from "../dom.js";
import { Panel, status } from "../panel.js";
import { bar, span, written } from "../words.js";

const EXAMPLES = [
  ["copper is a kind of metal", "metals conduct electricity"],
  ["a heron is a kind of bird", "birds have hollow bones"],
  ["friction produces heat", "rubbing two sticks together causes friction"],
  ["a fern is a kind of plant", "plants require sunlight to grow", "a cave has no sunlight"],
];
const [FEWEST, MOST] = [2, 5];

const [form, fix] = [byId("step"), byId("fix")];
const [conclusion, trace] = [new Panel("conclusion"), new Panel("trace")];
let shown, oneConcluder;

const typed = () => [...form.querySelectorAll("textarea")].map((field) => field.value);

function open(premises) {
  shown = undefined;
  address.go(Object.fromEntries(premises.map((text, at) => [`p${at + 1}`, text])));
}

function showFields(premises) {
  const field = (text, at) =>
    el(
      "div.premise",
      el("label", `Premise ${at + 1}`, el("textarea", { rows: 2, required: "", "data-key": at }, text)),
      premises.length > FEWEST &&
        button(".plain.small", () => showFields(typed().toSpliced(at, 1)), { "aria-label": `Remove premise ${at + 1}` }, "Remove"),
    );
  fill(byId("premises"), premises.map(field));
  byId("add-premise").disabled = premises.length >= MOST;
}

onSubmit(form, () => open(typed()));
onSubmit(fix, ({ role, text }) => address.adjust({ role: text.trim() && role, text: text.trim() }));
byId("add-premise").addEventListener("click", () => {
  showFields([...typed(), ""]);
  [...form.querySelectorAll("textarea")].at(-1).focus();
});
fill(
  byId("step-examples"),
  EXAMPLES.map((premises) => el("li", button("", () => open(premises), {}, el("span.text", premises.join("\n"))))),
);

export default async function draw(params, overtaken) {
  const given = Array.from({ length: MOST }, (_, at) => params[`p${at + 1}`]).filter(Boolean);
  const premises = given.length ? given : EXAMPLES[0];
  if (shown !== JSON.stringify(premises)) showFields(premises.length < FEWEST ? [...premises, ""] : premises);
  shown = JSON.stringify(premises);
  sync(fix.elements.role, params.role ?? "ARG0");
  sync(fix.elements.text, params.text ?? "");

  oneConcluder ??= await status().then((found) => found.one_concluder, () => undefined);
  if (overtaken()) return;
  const found = !oneConcluder && (await conclusion.load("api/conclude", { premises }));
  if (found) conclusion.draw(() => summary(found));
  if (overtaken()) return;
  const fixed = params.role && params.text ? { [params.role]: params.text } : {};
  const traced = await trace.load("page/trace", { premises, fixed });
  if (traced) trace.draw(() => [summary(traced.conclusion), origins(traced)]);
}

function summary({ text, follows, confidence, reason }) {
  const tone = follows ? "entailment" : "contradiction";
  return el(
    "div.summary",
    el("div", el("p.text.large", written(text)), !follows && el("p.quiet.reason", `This is only the best draft: ${reason}.`)),
    el(
      "div",
      el(`b.label.${tone}`, follows ? "follows" : "nothing follows"),
      el("div.bars", { title: "The verifier’s probability that the premises give it" }, bar("confidence", confidence, tone)),
    ),
  );
}

/** The premises above the conclusion. Pointing at a part, or focusing it, lights the span that it came from. */
function origins({ conclusion: { parts }, premises }) {
  const sources = premises.map((spans) => spans.map((one) => ({ role: one.role, element: span(one) })));
  const sourcesOf = (part) => sources[part.premise]?.filter((one) => one.role === part.source_role) ?? [];
  const used = new Set(parts.flatMap(sourcesOf));
  for (const one of sources.flat()) one.element.classList.toggle("unused", !used.has(one));

  const traced = (part) => {
    const role = part.source_role === "O" ? "" : `, ${part.source_role}`;
    const origin = part.fixed ? "fixed by you" : part.premise === null ? "added" : `from ${part.premise + 1}${role}`;
    const element = span(part, el("em", origin));
    const light = (on) => () => sourcesOf(part).forEach((one) => one.element.classList.toggle("lit", on));
    element.tabIndex = 0;
    for (const type of ["pointerenter", "focus"]) element.addEventListener(type, light(true));
    for (const type of ["pointerleave", "blur"]) element.addEventListener(type, light(false));
    return element;
  };
  return el(
    "dl.origins",
    sources.map((spans, at) => [el("dt", `premise ${at + 1}`), el("dd.spans.text", spans.map((one) => one.element))]),
    el("dt", "therefore"),
    el("dd.spans.text.parts", parts.map(traced)),
  );
}
