import * as address from "./address.js";
import { byId } from "./dom.js";
import { constant } from "./server.js";
import "./theme.js";
import check from "./views/check.js";
import conclude from "./views/conclude.js";
import edit from "./views/edit.js";
import explain from "./views/explain.js";
import map from "./views/map.js";
import prove from "./views/prove.js";
import steer from "./views/steer.js";
import { counted } from "./words.js";

const VIEWS = { explain, check, conclude, prove, map, edit, steer };
const tabs = [...document.querySelectorAll("nav a")];

function draw() {
  if (!Object.hasOwn(VIEWS, address.view)) return location.replace("#explain");
  for (const tab of tabs) {
    const current = tab.dataset.view === address.view;
    if (current && byId(address.view).hidden) scrollTo(0, 0);
    byId(tab.dataset.view).hidden = !current;
    tab.setAttribute("aria-current", current && "page");
    tab.href = address.link(tab.dataset.view);
    if (current) document.title = `${tab.textContent} · Explicans`;
  }
  byId("lost").hidden = !address.lost.length;
  const { params } = address;
  return VIEWS[address.view](params, () => params !== address.params);
}

for (const tab of tabs) {
  tab.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.open(tab.dataset.view);
  });
}

addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=range], [type=checkbox], [type=radio])");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    byId(address.view).querySelector(".side [data-field]").focus();
  } else if (/^[1-9]$/.test(event.key)) tabs[event.key - 1]?.click();
});

address.follow(draw);
constant("page/status").then((status) => {
  if (status) byId("corpus").textContent = `Corpus: ${status.corpus}, ${counted(status.sentences, "sentence")}`;
});
