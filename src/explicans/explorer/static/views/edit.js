import * as address from "../address.js";
import { button, byId, el, fill, onSubmit, sync } from "../dom.js";
import { Panel } from "../panel.js";
import { changed, roleClass, roleTag, signed, span } from "../words.js";

const EXAMPLES = [
  "animals require food for survival",
  "heavy rain causes rivers to overflow",
  "a heron is a kind of bird",
  "the sun heats the surface of the ocean",
  "plants do not grow in the dark",
];
const ADDABLE = {
  "ARGM-NEG": "not",
  "ARGM-MOD": "can",
  "ARGM-LOC": "in a lab",
  "ARGM-TMP": "last year",
  "ARGM-MNR": "slowly",
  "ARGM-CAU": "because of the heat",
};
const REACH = { narrow: 4, wide: 12 }; // standard deviations: one direction of many must go further to tell

const form = byId("original");
const decoded = new Panel("decoded", { live: true });
const [spans, others, sliders] = ["spans", "roles", "sliders"].map((id) => new Panel(id, { quiet: true }));

function open(s) {
  form.elements.s.synced = undefined;
  address.go({ s });
}

onSubmit(form, ({ s }) => open(s));
onSubmit(byId("add-dimension"), ({ dimension }) => address.adjust({ [`z.dimension ${Number(dimension)}`]: 0 }));
byId("undo").addEventListener("click", () => open(address.params.s));
fill(byId("sentences"), EXAMPLES.map((s) => el("li", button("", () => open(s), {}, el("span.text", s)))));

export default async function draw(params, overtaken) {
  const sentence = params.s ?? EXAMPLES[0];
  const remove = Object.keys(address.under("remove."));
  const changes = Object.fromEntries(
    Object.entries(address.under("set.")).filter(([role, text]) => text.trim() && !remove.includes(role)),
  );
  const offsets = Object.fromEntries(Object.entries(address.under("z.")).map(([name, by]) => [name, Number(by) || 0]));
  sync(form.elements.s, sentence);
  byId("undo").disabled = Object.keys({ ...changes, ...offsets }).length + remove.length === 0;

  const roles = (await Promise.all([spans, others].map((panel) => panel.load("page/spans", { sentence }))))[0];
  if (overtaken()) return;
  if (!roles) return [decoded, others, sliders].forEach((panel) => panel.hide());
  spans.draw(() => el("div.spans.editable", roles.map((one, at) => field(one, roles.slice(0, at)))));
  for (const input of spans.body.querySelectorAll("input")) {
    const text = params[`set.${input.name}`] ?? input.placeholder;
    if (input.value.trim() || input !== document.activeElement) input.value = text;
    input.size = Math.max(text.length, 3);
  }
  others.draw(() => addAndRemove(roles));
  for (const input of others.body.querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = remove.includes(input.name);
    else input.value = params[`set.${input.name}`] ?? "";
  }
  decoded.load("page/change", { sentence, changes, remove, offsets }).then((found) => {
    if (found) decoded.draw(() => el("p.text.large", changed(found.runs)));
  });

  const controls = await sliders.load("page/controls", { sentence });
  if (!controls || overtaken()) return;
  for (const list of spans.body.querySelectorAll("ul")) {
    if (!list.firstChild) fill(list, controls.suggestions[list.dataset.role]?.map((text) => suggestion(list, text)));
  }
  byId("add-dimension").elements.dimension.max = controls.width - 1;
  const added = Object.keys(offsets).filter((name) => !controls.sliders.some((one) => one.name === name));
  const reach = controls.width > 64 ? REACH.wide : REACH.narrow;
  sliders.draw(
    () => [
      el("div.sliders", [...controls.sliders, ...added.map((name) => ({ name }))].map((one) => slider(one, reach))),
      el("p.hint", "In standard deviations of the corpus, along the directions in which it varies most. A double click resets one."),
    ],
    added,
  );
  for (const input of sliders.body.querySelectorAll("input")) {
    const offset = offsets[input.name] ?? 0;
    input.value = offset;
    input.nextSibling.textContent = offset ? `${signed(offset)}σ` : "0";
  }
}

/** An edit replaces a role's first span, so a later one, like words with no role, is only shown. */
function field({ role, text }, earlier) {
  if (role === "O" || earlier.some((one) => one.role === role)) return el("div", span({ role, text }));
  const oninput = ({ target }) => address.adjust({ [`set.${role}`]: target.value === text ? undefined : target.value });
  const input = el("input.text", { name: role, placeholder: text, autocomplete: "off", spellcheck: false, oninput });
  return el("div", el(`label.span.${roleClass(role)}`, roleTag(role), input), el("ul.picks", { "data-role": role }));
}

function addAndRemove(spansShown) {
  const own = new Set(spansShown.map((one) => one.role));
  const adding = ([name, placeholder]) => {
    const oninput = ({ target }) => address.adjust({ [`set.${name}`]: target.value });
    return el("label.inline", name, el("input", { name, placeholder, size: placeholder.length + 2, autocomplete: "off", oninput }));
  };
  const removing = (name) => {
    const onchange = ({ target }) => address.adjust({ [`remove.${name}`]: target.checked ? 1 : undefined });
    return el("label.inline", el("input", { type: "checkbox", name, onchange }), `Remove ${name}`);
  };
  if (!own.has("V")) return el("p.hint", "The sentence has no verb.");
  return [
    el("div.row", Object.entries(ADDABLE).filter(([role]) => !own.has(role)).map(adding)),
    el("div.row", [...own].filter((role) => role.startsWith("ARG")).map(removing)),
  ];
}

const suggestion = (list, text) =>
  el("li", button("", () => address.adjust({ [`set.${list.dataset.role}`]: text }), {}, el("span.text", text)));

function slider({ name, block }, reach) {
  const set = (offset) => address.adjust({ [`z.${name}`]: offset });
  const listeners = { oninput: (event) => set(event.target.value), ondblclick: () => set(0) };
  return el(
    `label.${roleClass(block ?? "O")}`,
    el("span", name),
    el("input", { type: "range", name, min: -reach, max: reach, step: reach / 40, "aria-label": name, ...listeners }),
    el("span.quiet"),
  );
}
