import * as address from "../address.js";
import { button, byId, el, fill, offer } from "../dom.js";
import { isChanged, onSubmit, sync } from "../form.js";
import { Panel } from "../panel.js";
import { Plot } from "../plot.js";
import { FAINT } from "../raster.js";
import { modelSwitch } from "../spaces.js";
import { capital, changed, counted, listed, number, quote, roleName, roleOption, term } from "../words.js";

const form = byId("course");
const [clusters, outcome] = [new Panel("clusters", "fetching the map"), new Panel("outcome", "steering")];
const plot = new Plot(byId("steer-plot"));
let course; // the chart and the two clusters that are shown

const keyOf = (role, group) => `${role}=${group.content}`;
const nameOf = ({ role, name }) => `the ${roleName(role)} ${quote(name)}`;

/** The shortest first, since a change is easiest to follow in them. */
const sentencesOf = (chart, { members }) =>
  members.map((point) => chart.texts[point]).sort((first, second) => first.length - second.length);

/** The user's own sentence is `s`, and stays. Otherwise it is number `n` of the first cluster, whichever that is. */
function open(changes) {
  const { s, n, on, model, from = course?.source.key, to = course?.target.key } = address.params;
  address.go({ model, from, to, on, n, s: isChanged(form.elements.s) ? form.elements.s.value.trim() : s, ...changes });
}

const showModel = modelSwitch(byId("steer-model"), (model) => open({ model }));

onSubmit(form, () => open());
for (const [end, other] of [["from", "to"], ["to", "from"]]) {
  const set = (key) => {
    const [own, opposite] = end === "from" ? [course.source, course.target] : [course.target, course.source];
    open({ [end]: key, [other]: key === opposite.key ? own.key : opposite.key }); // choosing the other end's swaps the two
  };
  form.elements[end].addEventListener("change", (event) => set(event.target.value));
  form.elements[`${end}Role`].addEventListener("change", ({ target: { value: role } }) => {
    const keys = course.chart.colourings[role].map((group) => keyOf(role, group));
    set(keys.find((key) => key !== form.elements[other].value) ?? keys[0]);
  });
}
byId("ground").addEventListener("input", (event) => address.adjust({ on: event.target.value }));
byId("next-member").addEventListener("click", () => open({ s: undefined, n: address.whole(address.params.n, 1e9) + 1 }));

export default async function draw(params, overtaken) {
  showModel();
  if (params.s || !course) sync(form.elements.s, params.s);
  const chart = await clusters.load("page/map", { model: params.model });
  if (overtaken()) return;
  if (!chart || !setCourse(chart, params)) return showPath(outcome.hide());
  const { source, target } = course;
  const members = sentencesOf(chart, source);
  const sentence = params.s ?? members[address.whole(params.n, 1e9) % members.length];
  const early = !form.elements.s.synced.text && form.elements.s.value; // typed while the map was being made
  sync(form.elements.s, sentence);
  if (early && !params.s) return open({ s: early });

  const [from, to] = [source, target].map(({ role, content }) => [role, content]);
  const path = await outcome.load("page/steer", { sentence, source: from, target: to, model: params.model });
  if (!overtaken()) showPath(path, sentence, params);
}

function setCourse(chart, params) {
  const all = Object.entries(chart.colourings).flatMap(([role, groups]) =>
    groups.map((group) => ({ ...group, role, key: keyOf(role, group) })),
  );
  const choose = (keys, not) =>
    keys.map((key) => all.find((one) => one.key === key && one !== not)).find(Boolean) ?? all.find((one) => one !== not);
  const source = choose([params.from, "V=cause"]);
  const target = choose([params.to, "V=produce"], source);
  if (!target) return clusters.fail("This corpus has no two clusters of five sentences. Give --corpus a larger one.");
  const unknown = [params.from, params.to].find((key) => key && !all.some((one) => one.key === key));
  if (unknown) clusters.fail(`This corpus has no cluster ${unknown}; another is shown in its place.`);
  else clusters.hide();
  for (const [end, { role, key }] of [["from", source], ["to", target]]) {
    const options = all.filter((one) => one.role === role).map((one) => [one.key, `${one.name} (${one.members.length})`]);
    offer(form.elements[`${end}Role`], Object.keys(chart.colourings).map(roleOption), role);
    offer(form.elements[end], options, key);
  }
  return (course = { chart, source, target });
}

function showPath(path, sentence, params) {
  byId("journey").hidden = byId("tree").hidden = !path;
  if (!path) return;
  const { chart, source, target } = course;
  const last = path.stops.length - 1;
  const step = address.whole(params.step, last, last);
  outcome.draw(() => summary(path, sentence));
  fill(byId("steps"), path.stops.map((stop, at) => line(stop, at, step, path.blocks)));
  fill(byId("tree"), tree(path));

  const series = new Int8Array(chart.texts.length).fill(FAINT);
  [source, target].forEach(({ members }, end) => members.forEach((point) => (series[point] = end)));
  const onMap = params.on === "map";
  byId("ground").value = onMap ? "map" : "";
  const track = onMap ? path.stops.map((stop) => stop.at) : path.plane.track;
  const marks = [...new Set([0, last, step])].map((at) => ({ at: track[at], text: String(at) }));
  const labels = [source, target].map(({ name, label }, end) => ({ text: name, at: onMap ? label : path.plane.centres[end] }));
  const scene = { track, marks, cursor: track[step], labels: labels.filter((one) => one.at) };
  plot.show(onMap ? chart : Object.assign(path.plane, { texts: chart.texts }), series, scene);
}

function summary({ arrived, misread, began_there, from_source, changes, runs, moves, stops, faults }, sentence) {
  const { source, target } = course;
  const heading = misread !== null ? "Wrote" : !arrived ? "Did not reach" : began_there ? "It already had" : "Arrived at";
  const change = ({ roles, before, after }) => {
    const place = roles.filter((role) => role !== "O");
    const what = before && after ? `${quote(before)} became ${quote(after)}` : before ? `${quote(before)} was dropped` : `${quote(after)} was added`;
    return el("li", what, place.length > 0 && el("span.quiet", ` in the ${listed(place.map(roleName))}`));
  };
  const walked = stops.reduce((sum, stop) => sum + (stop.walking ? stop.moves : 0), 0);
  const kept = runs.some(([, kind]) => kind === "same");
  return [
    el(
      "div.row",
      el(`h2.label.${arrived ? "supported" : "unverified"}`, `${heading} ${nameOf(target)}`, term(target.key)),
      el("span.quiet", `after ${counted(moves, "move")}, ${number(walked)} of them on the tree’s path`),
    ),
    el("p.text.large", changed(runs)),
    el("p.quiet", "from ", el("span.text", sentence)),
    el("ul.changes", changes.map(change), kept && el("li", changes.length ? "Every other word is kept." : "No word changed.")),
    misread !== null && el("p.warning", `That is not counted as arriving, since the tagger finds ${misread ? quote(misread) : "nothing"} as the new sentence’s ${roleName(target.role)}.`),
    faults.map((fault) => el("p.warning", `This may not be grammatical: ${fault}.`)),
    !from_source && !began_there && el("p.warning", `The sentence does not have ${nameOf(source)}, so the tree was not grown for it.`),
  ];
}

/** `blocks` has the dimension at which each ends. */
function rule(dimension, sign, value, blocks) {
  const block = Object.keys(blocks).find((name) => dimension < blocks[name]);
  return `dimension ${dimension}${block ? ` (${roleName(block)})` : ""} ${sign} ${value.toFixed(2).replace("-", "−")}`;
}

function line({ first, moves, runs, walking, mends }, at, chosen, blocks) {
  const move = () => {
    if (mends) return `${counted(moves, "move")} to mend the grammar`;
    const { dimension, threshold, value } = first;
    const said = rule(dimension, threshold === null ? "=" : value > threshold ? ">" : "≤", threshold ?? value, blocks);
    return [said, moves > 1 && ` and ${counted(moves - 1, "more move")}`, walking ? ", on the tree’s path" : ", beyond the tree"];
  };
  const show = () => address.adjust({ step: at });
  const content = el("span", el("span.text", changed(runs)), el("small", first ? move() : "the sentence’s own vector"));
  return el("li", button("", show, { "aria-pressed": at === chosen, "data-key": at }, el("b.badge", at), content));
}

function tree({ tree: rows, separability: { value, chance }, blocks }) {
  const row = ({ depth, rule: split, counts, walked, ends }) =>
    el(
      walked ? "li.walked" : "li",
      { vars: { depth } },
      el(
        "span.row",
        el("span", split ? rule(split.dimension, split.above ? ">" : "≤", split.threshold, blocks) : "both clusters"),
        ends.map((end) => el("b.badge", end === "start" ? "starts here" : "goal")),
      ),
      el("span.split", counts.map((count, side) => el(`i.series-${side}`, { vars: { count } }))),
      el("span.quiet", counts.map(number).join(" : ")),
    );
  const score = [`It tells unseen sentences apart at ${value.toFixed(2)}, where chance is ${chance.toFixed(2)}`, term("macro-F1")];
  const side = (cluster, at) => el("span", el(`i.dot.series-${at}`), capital(nameOf(cluster)), term(cluster.key));
  return [
    el("div.head", el("h2", "The tree’s path"), el("span.quiet", score)),
    el("ol.tree", rows.map(row)),
    el("p.hint.row", "Sentences in each branch:", [course.source, course.target].map(side)),
  ];
}
