import * as address from "../address.js";
import { attended, bring, button, byId, el, fill, offer, roving } from "../dom.js";
import { onSubmit, sync } from "../form.js";
import { hide, Panel } from "../panel.js";
import { Plot } from "../plot.js";
import { FAINT, FOUND, PLAIN, seriesClass } from "../raster.js";
import { highlighted, search } from "../search.js";
import { modelSwitch } from "../spaces.js";
import { changed, counted, listed, number, quote, roleName, roleOption, span, term, written } from "../words.js";

const LISTED = 30; // until all are asked for
const STOPS = 20;

const query = byId("find").elements.q;
const whole = new Panel("chart", "fetching the map");
const [picked, between] = [new Panel("picked", "finding its neighbours"), new Panel("between", "decoding the way")];
const plot = new Plot(byId("map-plot"), {
  onPick: (point, second) => choose(plot.chart.texts[point], second),
  onMove: (view) => address.note({ view }),
});
let chosen; // the panel that the user has just asked for, which is brought into view
let shown = [];

const showModel = modelSwitch(byId("map-model"), (model) => address.go({ ...address.params, model, view: undefined, route: undefined }));

/** Opens a sentence. It ends a path if one was begun, or with `second` if another sentence is open. */
function choose(s, second = false) {
  const { a, b, s: open, ...rest } = address.params;
  const start = a && !b ? a : second && open;
  const ends = start && start !== s;
  chosen = ends ? between : picked;
  address.go({ ...rest, a, b, ...(ends && { a: start, b: s, at: STOPS / 2 }), s });
}

onSubmit(byId("find"), ({ q }) => {
  const first = byId("matches").querySelector("li button");
  if (first) first.focus();
  else if (q.trim()) choose(q);
});
query.addEventListener("input", () => address.adjust({ q: query.value, all: undefined }));
byId("colour").addEventListener("input", (event) => address.adjust({ colour: event.target.value, only: undefined }));
byId("route").addEventListener("input", (event) => address.adjust({ route: event.target.value }));
byId("between-at").addEventListener("input", (event) => address.adjust({ at: event.target.value }));
byId("close-between").addEventListener("click", () => address.adjust({ a: undefined, b: undefined, at: undefined }));
byId("close-picked").addEventListener("click", () => address.adjust({ s: undefined }));

export default async function draw(params, overtaken) {
  sync(query, params.q);
  showModel();
  const chart = await whole.load("page/map", { model: params.model });
  if (overtaken()) return;
  if (!chart) return hide(picked, between);
  const colour = Object.hasOwn(chart.colourings, params.colour) ? params.colour : Object.keys(chart.colourings)[0];
  const groups = (chart.colourings[colour] ?? []).slice(0, colour === "topic" ? 20 : 14);
  const only = groups.find((group) => group.content === params.only);
  offer(byId("colour"), Object.keys(chart.colourings).map(roleOption), colour);
  byId("colour").parentElement.hidden = !colour;
  fill(byId("legend"), groups.map((group, at) => key(group, at, only)));
  fill(byId("grey"), colour ? `Grey dots have another ${roleName(colour)}, or none.` : "", (params.q || only) && " Faint ones do not match.");

  const matches = search(chart.texts, params.q ?? "", only?.members) ?? only?.members;
  const settings = [chart, only, params.q, params.all];
  if (settings.some((one, at) => one !== shown[at])) list(chart, matches, params, only);
  shown = settings;
  const series = seriesOf(chart, groups, matches?.length ? matches : undefined);
  const labels = groups.filter((one) => one.label && !matches?.length).map((one) => ({ at: one.label, text: one.name }));
  byId("map-hint").hidden = Boolean(params.s || matches);
  plot.show(chart, series, { ...(chart === plot.chart && plot.scene), labels });
  plot.look(params.view);

  const answers = Promise.all([describe(chart, params), slide(params)]);
  if (chosen) bring(chosen.element);
  const [found, path] = await answers;
  if (overtaken()) return;
  const ends = path ? [path.track[0], path.track.at(-1)] : found && params.a === params.s ? [found.at] : [];
  const marks = ends.map((at, end) => ({ at, text: "AB"[end] }));
  if (found && ![params.a, params.b].includes(params.s)) marks.push({ at: found.at });
  const links = found && !path ? found.neighbours.map(({ point }) => [found.at, chart.points[point]]) : [];
  plot.show(chart, series, { labels, marks, links, ...path });
  if (chosen && found) plot.reveal(found.at);
  if (chosen) bring(chosen.element);
  chosen = undefined;
}

function key(group, at, only) {
  const toggle = () => address.adjust({ only: group === only ? undefined : group.content, all: undefined });
  const title = counted(group.members.length, "sentence");
  const attributes = { title, "aria-pressed": group === only, "data-key": group.content };
  return button(".plain", toggle, attributes, el(`i.dot.${seriesClass(at)}`), group.name);
}

function seriesOf(chart, groups, matches) {
  const series = new Int8Array(chart.texts.length).fill(PLAIN);
  groups.forEach((group, at) => group.members.forEach((point) => (series[point] = at)));
  if (!matches) return series;
  const lit = new Int8Array(series.length).fill(FAINT);
  for (const point of matches) lit[point] = Math.max(series[point], FOUND);
  return lit;
}

function entry(chart, point, text, ...more) {
  const open = (event) => choose(chart.texts[point], event.shiftKey);
  const attributes = { ...attended((on) => plot.hover(on ? point : undefined)), "data-key": point };
  return el("li", button("", open, attributes, el("span.text", text), more));
}

function list(chart, matches, { q = "", all }, only) {
  const some = all ? matches : matches?.slice(0, LISTED);
  const match = (point) => entry(chart, point, highlighted(chart.texts[point], q, (word) => el("b", word)));
  const within = only && q.trim() ? ` in the group ${quote(only.name)}` : "";
  const showAll = () => address.adjust({ all: 1 });
  fill(
    byId("matches"),
    q.trim() && button("", () => choose(q), {}, "Place this text on the map"),
    matches && el("div", { role: "status" }, el("h2", matches.length ? `${counted(matches.length, "sentence")}${within}` : `No sentence${within} has these whole words`)),
    only && q.trim() && button("", () => address.adjust({ only: undefined }), {}, "Search the whole corpus"),
    some?.length > 0 && roving(el("ul.picks.short", some.map(match))),
    some?.length < matches?.length && button("", showAll, { "data-key": matches[LISTED] }, `Show all ${number(matches.length)}`),
  );
}

async function describe(chart, { s, a, b, model }) {
  const found = s ? await picked.load("page/place", { sentence: s, model }) : picked.hide();
  if (!found) return undefined;
  const begun = a === s && !b;
  const begin = () => address.adjust({ a: begun ? undefined : s, b: undefined });
  const neighbour = ({ point, similarity }) => entry(chart, point, chart.texts[point], el("small", similarity.toFixed(2)));
  picked.element.querySelector("h2").textContent = found.point === null ? "Your sentence" : "From the corpus";
  picked.draw(
    () => [
      el("p.spans.text", found.spans.map((one) => span(one))),
      el(
        "div.row",
        button("", begin, { "aria-pressed": begun, "data-key": "begin" }, begun ? "Now pick the other end" : "Slide from here"),
        el("a.button", { href: address.link("edit", { s, model }) }, "Edit"),
      ),
      el("h3", "Most alike, by their vectors’", term("cosine")),
      el("ol.picks", found.neighbours.map(neighbour)),
    ],
    begun,
  );
  return found;
}

async function slide({ a, b, route, model, at: position }) {
  if (!a || !b) return between.hide();
  const at = address.whole(position, STOPS);
  byId("between-at").value = at;
  const found = await between.load("page/between", { start: a, end: b, route, model, points: STOPS - 1 });
  if (!found) return undefined;
  Object.assign(byId("route"), { hidden: !found.routes, value: found.route });
  const stop = found.stops[at];
  const moving = stop.moving.length ? `, moving the ${listed(stop.moving.map(roleName))}` : "";
  between.draw(
    () => [
      el("p.text.large", changed(stop.runs)),
      stop.replaced && el("p.hint", "The point itself decodes badly, so this is a sentence near it."),
      el(
        "div.ends.quiet",
        el("span", el("b.badge", "A"), written(a)),
        el("span", `${(100 * at) / STOPS}%${moving}`),
        el("span", el("b.badge", "B"), written(b)),
      ),
      found.inexact.map((text, end) => text !== null && el("p.warning", `This model cannot write ${"AB"[end]} exactly. The way ${end ? "ends" : "starts"} at ${quote(text)}.`)),
    ],
    at,
  );
  return { track: found.stops.map((one) => one.at), cursor: stop.at };
}
