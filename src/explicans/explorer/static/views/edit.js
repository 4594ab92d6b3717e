import * as address from "../address.js";
import { button, byId, el, fill } from "../dom.js";
import { SENTENCES } from "../examples.js";
import { filled, isChanged, keepTyped, onSubmit, showResults, sync } from "../form.js";
import { hide, Panel } from "../panel.js";
import { modelSwitch } from "../spaces.js";
import { capital, changed, roleClass, roleName, roleTag, roleWords, signed, span } from "../words.js";

const ADDABLE = {
  "ARGM-NEG": "not",
  "ARGM-MOD": "can",
  "ARGM-LOC": "in a lab",
  "ARGM-TMP": "last year",
  "ARGM-MNR": "slowly",
  "ARGM-CAU": "because of the heat",
};

const form = byId("original");
const result = new Panel("decoded", "decoding", { live: true });
const [spans, offers, sliders] = [
  ["spans", "finding the roles"],
  ["offers", "finding words to suggest"],
  ["sliders", "trying each direction"],
].map(([id, doing]) => new Panel(id, doing, { quiet: true }));

const open = (s) => address.go({ s, model: address.params.model });

/** The sliders start from the edited sentence, so an edit puts them back. */
const setRole = (key, value) => address.adjust({ ...address.cleared("z."), [key]: value });

const showModel = modelSwitch(byId("edit-model"), (model) => {
  const values = filled(form);
  const edits = isChanged(form.elements.s) ? {} : { ...address.params, ...address.cleared("z.") };
  address.go(values ? { ...edits, s: values.s, model } : { ...address.params, model });
});

onSubmit(form, ({ s }) => open(s));
byId("undo").addEventListener("click", () => open(address.params.s));
fill(byId("sentences"), SENTENCES.map((s) => el("li", button("", () => (keepTyped(form), open(s), showResults(form)), {}, el("span.text", s)))));

export default async function draw(params, overtaken) {
  const asked = { sentence: params.s ?? SENTENCES[0], model: params.model };
  const remove = Object.keys(address.under("remove."));
  const changes = Object.fromEntries(
    Object.entries(address.under("set.")).filter(([role, text]) => text.trim() && !remove.includes(role)),
  );
  const notches = Object.fromEntries(Object.entries(address.under("z.")).map(([name, by]) => [name, Number.parseInt(by, 10) || 0]));
  sync(form.elements.s, asked.sentence);
  showModel();
  byId("undo").disabled = Object.keys({ ...changes, ...notches }).length + remove.length === 0;

  const roles = await spans.load("page/spans", asked);
  if (overtaken()) return;
  byId("roles").hidden = !roles;
  if (!roles) return hide(result, offers, sliders);
  showRoles(roles, params, remove);

  const edited = { ...asked, changes, remove };
  const found = await result.load("page/change", { ...edited, notches });
  if (found) result.draw(() => outcome(found));
  if (overtaken()) return;
  if (!found) return sliders.hide();

  const offered = await offers.load("page/suggestions", asked);
  if (overtaken()) return;
  if (!offered) return sliders.hide();
  offers.element.hidden = true;
  for (const list of spans.body.querySelectorAll("ul")) {
    if (!list.firstChild) fill(list, offered[list.dataset.role]?.map((text) => suggestion(list.dataset.role, text)));
  }
  const lines = await sliders.load("page/sliders", edited);
  if (lines) showSliders(lines, notches);
}

function outcome({ runs, decoded, slid, doubts }) {
  const read = () => {
    if (slid) return decoded ? ["Mended from what the moved vector decodes to: ", el("span.text", changed(decoded))] : "Decoded from the moved vector.";
    if (!decoded) return "Its vector decodes to exactly these words.";
    return ["The model cannot hold these exact words. Its vector decodes to: ", el("span.text", changed(decoded))];
  };
  return [
    el("p.text.large", changed(runs)),
    el("p.quiet.read", read()),
    doubts.map((doubt) => el("p.warning", `This may not be grammatical: ${doubt}.`)),
  ];
}

function showRoles(roles, params, remove) {
  if (spans.draw(() => el("div.spans.editable", roles.map((one, at) => field(one, roles.slice(0, at)))))) {
    fill(byId("more-roles"), addAndRemove(roles));
  }
  for (const input of spans.body.querySelectorAll("input")) {
    const text = params[`set.${input.name}`] ?? input.placeholder;
    if (input.value.trim() || input !== document.activeElement) input.value = text;
    input.size = Math.max(text.length, 3);
    input.disabled = remove.includes(input.name);
  }
  for (const input of byId("more-roles").querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = remove.includes(input.name);
    else input.value = params[`set.${input.name}`] ?? "";
  }
}

/** An edit replaces a role's first span, so a later one, like words with no role, is only shown. */
function field({ role, text }, earlier) {
  if (role === "O" || earlier.some((one) => one.role === role)) return el("div", span({ role, text }));
  const oninput = ({ target }) => setRole(`set.${role}`, target.value === text ? undefined : target.value);
  const input = el("input.text", { name: role, placeholder: text, autocomplete: "off", spellcheck: false, oninput });
  const list = el("ul.picks", { "data-role": role, "aria-label": `Suggestions for the ${roleName(role)}` });
  return el("div", el(`label.span.${roleClass(role)}`, roleTag(role), input), list);
}

function addAndRemove(roles) {
  const own = new Set(roles.map((one) => one.role));
  const adding = ([name, example]) => {
    const oninput = ({ target }) => setRole(`set.${name}`, target.value);
    return el("label", el("span", roleWords(name)), el("input", { name, placeholder: `such as “${example}”`, autocomplete: "off", oninput }));
  };
  const removing = (name) => {
    const onchange = ({ target }) => setRole(`remove.${name}`, target.checked ? 1 : undefined);
    return el("label.inline", el("input", { type: "checkbox", name, onchange }), el("span", "Remove the ", roleWords(name)));
  };
  if (!own.has("V")) return el("p.hint", "No verb was found in the sentence, so no role can be added or removed.");
  return [
    el("div.additions", Object.entries(ADDABLE).filter(([role]) => !own.has(role)).map(adding)),
    el("div.row.removals", [...own].filter((role) => role.startsWith("ARG")).map(removing)),
  ];
}

const suggestion = (role, text) => el("li", button("", () => setRole(`set.${role}`, text), {}, el("span.text", text)));

function wordsAt({ notch, runs }) {
  if (!notch) return "as it is";
  return runs.filter(([, change]) => change === "added").map(([added]) => added).join(" … ") || "words dropped";
}

function showSliders(lines, notches) {
  sliders.draw(() =>
    lines.length
      ? [el("div.sliders", lines.map(slider)), el("p.hint", "Each notch is another sentence, along a direction in which the corpus varies most.")]
      : el("p.quiet", "In this model, no direction within the corpus’s range changes this sentence."),
  );
  sliders.body.querySelectorAll("input").forEach((input, at) => {
    const { notch, position, runs } = lines[at].notches.find((one) => one.notch === (notches[input.name] ?? 0)) ?? {};
    const words = wordsAt({ notch, runs });
    const said = notch ? `${words} (${signed(position)} deviations)` : words;
    input.value = notch ?? 0;
    input.setAttribute("aria-valuetext", said);
    input.nextSibling.textContent = words;
    input.nextSibling.title = said;
  });
}

function slider({ name, block, notches }) {
  const oninput = ({ target }) => address.adjust({ [`z.${name}`]: Number(target.value) || undefined });
  const [min, max] = [notches[0].notch, notches.at(-1).notch];
  return el(
    `label.${roleClass(block ?? "O")}`,
    el("span", block ? roleWords(block) : capital(name)),
    el("input", { type: "range", name, min, max, oninput, "data-key": name, "aria-label": block ? `Slide the ${roleName(block)}` : name }),
    el("span.quiet", { "aria-hidden": true }),
    el("small.reach", { "aria-hidden": true }, [notches[0], notches.at(-1)].map((end) => el("span", wordsAt(end)))),
  );
}
