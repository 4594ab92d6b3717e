// Light or dark, as the system has it unless the user says otherwise.

import { byId } from "./dom.js";

const storage = openStorage();
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function openStorage() {
  try {
    return localStorage;
  } catch {
    return {}; // blocked with the site's cookies, so the choice of colours lasts until a reload
  }
}

function showTheme() {
  const theme = storage.theme ?? (darkSystem.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  byId("theme").title = "Change the colours";
  dispatchEvent(new Event("theme"));
}

byId("theme").addEventListener("click", () => {
  const dark = document.documentElement.dataset.theme !== "dark";
  if (dark === darkSystem.matches) delete storage.theme;
  else storage.theme = dark ? "dark" : "light";
  showTheme();
});
darkSystem.addEventListener("change", showTheme);
showTheme();
