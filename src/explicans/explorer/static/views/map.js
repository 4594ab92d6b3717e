import * as address from "../address.js";
import { button, byId, el, fill, offer, onSubmit, sync } from "../dom.js";
import { Panel } from "../panel.js";
import { Plot } from "../plot.js";
import { FAINT, FOUND, PLAIN, seriesClass } from "../raster.js";
import { changed, counted, span, written } from "../words.js";

const LISTED = 30;
const STOPS = 20;
const NAMES = { V: "verb (V)", ARG0: "agent (ARG0)", ARG1: "patient (ARG1)", ARG2: "attribute (ARG2)" };

export const colouringsOf = (chart) => Object.keys(chart.colourings).map((key) => [key, NAMES[key] ?? key]);

const search = byId("find").elements.q;
const [whole, picked, between] = ["chart", "picked", "between"].map((id) => new Panel(id));
const plot = new Plot(byId("map-plot"), (point, second) => choose(plot.chart.texts[point], second));
let revealed, lowered;

/** Opens a sentence. It ends a path if one was begun, or with `second` if another sentence is open. */
function choose(s, second = false, q = address.params.q) {
  const { a, b, s: open, ...rest } = address.params;
  const start = a && !b ? a : second && open;
  const path = start && start !== s ? { a: start, b: s, at: STOPS / 2 } : { a, b };
  address.go({ ...rest, ...path, s, q });
}

const place = (text) => text.trim() && choose(text, false, "");

onSubmit(byId("find"), ({ q }) => place(q));
search.addEventListener("input", () => address.adjust({ q: (search.synced = search.value) }));
byId("colour").addEventListener("input", (event) => address.adjust({ colour: event.target.value, only: undefined }));
byId("route").addEventListener("input", (event) => address.adjust({ route: event.target.value }));
byId("between-at").addEventListener("input", (event) => address.adjust({ at: event.target.value }));
byId("close-between").addEventListener("click", () => address.adjust({ a: undefined, b: undefined, at: undefined }));

export default async function draw(params, overtaken) {
  sync(search, params.q ?? "");
  const chart = await whole.load("page/map");
  if (!chart || overtaken()) return;
  const colour = Object.hasOwn(chart.colourings, params.colour) ? params.colour : Object.keys(chart.colourings)[0];
  const groups = (chart.colourings[colour] ?? []).slice(0, colour === "topic" ? 20 : 14);
  const only = groups.find((group) => group.content === params.only);
  offer(byId("colour"), colouringsOf(chart), colour);
  fill(byId("legend"), groups.map((group, number) => key(group, number, only)));

  const matches = find(chart, params.q, only);
  list(chart, matches, params.q);
  const series = seriesOf(chart, groups, matches);
  const labels = groups.filter((one) => one.label && !matches).map((one) => ({ at: one.label, text: one.name }));
  byId("map-hint").hidden = Boolean(params.s || matches);
  if (!plot.chart) plot.show(chart, series, { labels });

  const [found, path] = await Promise.all([describe(chart, params), slide(params)]);
  if (overtaken()) return;
  const ends = path ? [path.track[0], path.track.at(-1)] : found && params.a === params.s ? [found.at] : [];
  const marks = ends.map((at, end) => ({ at, text: "AB"[end] }));
  if (found && ![params.a, params.b].includes(params.s)) marks.push({ at: found.at });
  const links = found && !path ? found.neighbours.map(({ point }) => [found.at, chart.points[point]]) : [];
  plot.show(chart, series, { labels, marks, links, ...path });
  if (found && found !== revealed) plot.reveal(found.at);
  revealed = found;
}

function key(group, number, only) {
  const toggle = () => address.adjust({ only: group === only ? undefined : group.content });
  const title = counted(group.members.length, "sentence");
  const attributes = { title, "aria-pressed": group === only, "data-key": group.content };
  return button(".plain", toggle, attributes, el(`i.dot.${seriesClass(number)}`), group.name);
}

/** The points with every word of the query, within the group that is shown alone. */
function find(chart, query, only) {
  const words = (query ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return only?.members;
  lowered ??= chart.texts.map((text) => text.toLowerCase());
  return (only?.members ?? [...lowered.keys()]).filter((point) => words.every((word) => lowered[point].includes(word)));
}

function seriesOf(chart, groups, matches) {
  const series = new Int8Array(chart.texts.length).fill(PLAIN);
  groups.forEach((group, number) => group.members.forEach((point) => (series[point] = number)));
  if (!matches) return series;
  const lit = new Int8Array(series.length).fill(FAINT);
  for (const point of matches) lit[point] = Math.max(series[point], FOUND);
  return lit;
}

function entry(chart, point, ...more) {
  const [hover, leave] = [() => plot.hover(point), () => plot.hover()];
  const attributes = { onpointerenter: hover, onfocus: hover, onpointerleave: leave, onblur: leave, "data-key": point };
  const open = (event) => choose(chart.texts[point], event.shiftKey);
  return el("li", button("", open, attributes, el("span.text", chart.texts[point]), more));
}

function list(chart, matches, query) {
  const more = matches?.length > LISTED ? `, the first ${LISTED}` : "";
  fill(
    byId("matches"),
    query?.trim() && button(".wide", () => place(query), {}, "Place this text on the map ", el("kbd", "Enter")),
    matches && [
      el("h2", `${counted(matches.length, "sentence")}${more}`),
      el("ul.picks.short", matches.slice(0, LISTED).map((point) => entry(chart, point))),
    ],
  );
}

async function describe(chart, { s, a, b }) {
  const found = s ? await picked.load("page/place", { sentence: s }) : picked.hide();
  if (!found) return undefined;
  const begun = a === s && !b;
  const begin = () => address.adjust({ a: begun ? undefined : s, b: undefined });
  picked.draw(
    () => [
      el("h2", found.point === null ? "Your sentence" : "From the corpus"),
      el("p.spans.text", found.spans.map((one) => span(one))),
      el(
        "div.row",
        button("", begin, { "aria-pressed": begun, "data-key": "begin" }, begun ? "Now pick the other end" : "Slide from here"),
        el("a.button", { href: address.link("edit", { s }) }, "Edit"),
      ),
      el("h2", "Nearest, by cosine"),
      el("ol.picks", found.neighbours.map((one) => entry(chart, one.point, el("small", one.similarity.toFixed(2))))),
    ],
    begun,
  );
  return found;
}

async function slide({ a, b, route, at: position }) {
  if (!a || !b) return between.hide();
  const at = address.whole(position, STOPS);
  byId("between-at").value = at;
  const found = await between.load("page/between", { start: a, end: b, route, points: STOPS - 1 });
  if (!found) return undefined;
  Object.assign(byId("route"), { hidden: !found.routes, value: found.route });
  const stop = found.stops[at];
  const moving = stop.moving.length ? `, moving ${stop.moving.join(" and ")}` : "";
  between.draw(
    () => [
      el("p.text.large", changed(stop.runs)),
      el(
        "div.ends.quiet",
        el("span", el("b.badge", "A"), written(a)),
        el("span", `${(100 * at) / STOPS}%${moving}`),
        el("span", el("b.badge", "B"), written(b)),
      ),
    ],
    at,
  );
  return { track: found.stops.map((one) => one.at), cursor: stop.at };
}
