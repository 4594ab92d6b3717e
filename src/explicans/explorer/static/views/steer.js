import * as address from "../address.js";
import { button, byId, el, fill, offer, onSubmit, sync } from "../dom.js";
import { Panel } from "../panel.js";
import { Plot } from "../plot.js";
import { FAINT } from "../raster.js";
import { changed, counted, written } from "../words.js";
import { colouringsOf } from "./map.js";

const form = byId("course");
const [clusters, outcome] = [new Panel("clusters"), new Panel("outcome")];
const plot = new Plot(byId("steer-plot"));
let course; // the chart, the two clusters and the sentence that are shown

const name = (role, group) => `${role}=${group.content}`;

/** The shortest first, since a change is easiest to follow in them. */
const sentencesOf = (chart, { members }) =>
  members.map((point) => chart.texts[point]).sort((first, second) => first.length - second.length);

function open(changes) {
  if (!course) return;
  form.elements.s.synced = undefined;
  address.go({ from: course.source.key, to: course.target.key, s: course.sentence, on: address.params.on, ...changes });
}

onSubmit(form, ({ s }) => open({ s }));
for (const [end, other] of [["from", "to"], ["to", "from"]]) {
  const set = (key) => {
    const [own, opposite] = end === "from" ? [course.source, course.target] : [course.target, course.source];
    const swapped = key === opposite.key; // choosing the other end's cluster swaps the two
    open({ [end]: key, ...(swapped && { [other]: own.key }), ...((swapped || end === "from") && { s: undefined }) });
  };
  form.elements[end].addEventListener("change", (event) => set(event.target.value));
  form.elements[`${end}Role`].addEventListener("change", ({ target: { value: role } }) => {
    const keys = course.chart.colourings[role].map((group) => name(role, group));
    set(keys.find((key) => key !== form.elements[other].value) ?? keys[0]);
  });
}
byId("ground").addEventListener("input", (event) => address.adjust({ on: event.target.value }));
byId("next-member").addEventListener("click", () => {
  const texts = course ? sentencesOf(course.chart, course.source) : [];
  open({ s: texts[(texts.indexOf(course?.sentence) + 1) % texts.length] });
});

export default async function draw(params, overtaken) {
  const chart = await clusters.load("page/map");
  if (!chart || overtaken()) return;
  const all = Object.entries(chart.colourings).flatMap(([role, groups]) =>
    groups.map((group) => ({ ...group, role, key: name(role, group) })),
  );
  const choose = (keys, not) =>
    keys.map((key) => all.find((one) => one.key === key && one !== not)).find(Boolean) ?? all.find((one) => one !== not);
  const source = choose([params.from, "V=cause"]);
  const target = choose([params.to, "V=mean"], source);
  if (!target) return clusters.fail("This corpus has no two clusters of five sentences. Give --corpus a larger one.");
  const unknown = [params.from, params.to].find((key) => key && !all.some((one) => one.key === key));
  if (unknown) clusters.fail(`This corpus has no cluster ${unknown}; another is shown in its place.`);
  else clusters.hide();

  const sentence = params.s ?? sentencesOf(chart, source)[0];
  course = { chart, source, target, sentence };
  for (const [end, { role, key }] of [["from", source], ["to", target]]) {
    const options = all.filter((one) => one.role === role).map((one) => [one.key, `${one.name} (${one.members.length})`]);
    offer(form.elements[`${end}Role`], colouringsOf(chart), role);
    offer(form.elements[end], options, key);
  }
  sync(form.elements.s, sentence);

  const [from, to] = [source, target].map(({ role, content }) => [role, content]);
  const path = await outcome.load("page/steer", { sentence, source: from, target: to });
  if (overtaken()) return;
  byId("journey").hidden = byId("tree").hidden = !path;
  if (!path) return;
  const last = path.stops.length - 1;
  const step = address.whole(params.step, last, last);
  outcome.draw(() => summary(path, sentence, target));
  fill(byId("steps"), path.stops.map((stop, number) => line(stop, number, step)));
  fill(byId("tree"), tree(path, source, target));

  const series = new Int8Array(chart.texts.length).fill(FAINT);
  [source, target].forEach(({ members }, number) => members.forEach((point) => (series[point] = number)));
  const onMap = params.on === "map";
  byId("ground").value = onMap ? "map" : "";
  const track = onMap ? path.stops.map((stop) => stop.at) : path.plane.track;
  const marks = [...new Set([0, last, step])].map((number) => ({ at: track[number], text: String(number) }));
  const labels = [source, target].map(({ key, label }, end) => ({ text: key, at: onMap ? label : path.plane.centres[end] }));
  const scene = { track, marks, cursor: track[step], labels: labels.filter((one) => one.at) };
  plot.show(onMap ? chart : Object.assign(path.plane, { texts: chart.texts }), series, scene);
}

function summary({ arrived, kept, moves, stops }, sentence, target) {
  const roles = (state) => Object.keys(kept).filter((role) => kept[role] === state).join(", ");
  const notes = [`after ${counted(moves, "move")}`, roles(true) && `kept ${roles(true)}`, roles(false) && `${roles(false)} changed or relabelled`];
  return [
    el(
      "div.row",
      el(`h2.label.${arrived ? "entailment" : "contradiction"}`, `${arrived ? "arrived at" : "did not reach"} ${target.key}`),
      el("span.quiet", notes.filter(Boolean).join(" · ")),
    ),
    el("p.text.large", written(stops.at(-1).text)),
    el("p.quiet", "from ", el("span.text", sentence)),
  ];
}

const rule = (dimension, sign, value) => ["z", el("sub", dimension), ` ${sign} ${value.toFixed(2).replace("-", "−")}`];

function line({ first, moves, runs, walking, mends }, number, chosen) {
  const move = () => {
    if (mends) return `${counted(moves, "move")} to mend the grammar`;
    const { dimension, threshold, value } = first;
    const said = threshold === null ? rule(dimension, "=", value) : rule(dimension, value > threshold ? ">" : "≤", threshold);
    return [said, moves > 1 && ` and ${counted(moves - 1, "more move")}`, walking && ", on the tree’s path"];
  };
  const show = () => address.adjust({ step: number });
  const content = el("span", el("span.text", changed(runs)), el("small", first ? move() : "the sentence’s own code"));
  return el("li", button("", show, { "aria-pressed": number === chosen, "data-key": number }, el("b.badge", number), content));
}

function tree({ tree: rows, separability }, source, target) {
  const row = ({ depth, rule: split, counts, walked, ends }) =>
    el(
      walked ? "li.walked" : "li",
      { vars: { depth } },
      el(
        "span.row",
        el("span", split ? rule(split.dimension, split.above ? ">" : "≤", split.threshold) : "both clusters"),
        ends.map((end) => el("b.badge", end === "start" ? "starts here" : "goal")),
      ),
      el("span.split", counts.map((count, side) => el(`i.series-${side}`, { vars: { count } }))),
      el("span.quiet", counts.map((count) => count.toLocaleString("en")).join(" : ")),
    );
  const score = `separability ${separability.value.toFixed(2)} (macro-F1, held out; chance ${separability.chance.toFixed(2)})`;
  return [
    el("div.head", el("h2", "The tree’s path"), el("span.quiet", score)),
    el("ol.tree", rows.map(row)),
    el("p.hint.row", "Sentences in each node:", [source, target].map(({ key }, side) => el("span", el(`i.dot.series-${side}`), key))),
  ];
}
