// The server's messages in the page's words, each shown at the field that it is about.

import { el } from "./dom.js";
import { capital, roleName } from "./words.js";

// The package words its messages for Python and the command line too.
const REWORDINGS = [
  [/^(?:the (?:request|step|problem|list)|(?:pair|step|problem|item) 1): /, ""],
  [/^the list has/, "there are"],
  [/use `explicans check`.*/, "use the Check view"],
  [/;? ?(?:\. If it is UTF-16, pass|--encoding names).*|name its encoding with --encoding .*?, or /, ""],
  [/the body is too large/, "that is too much to send at once"],
  [/(?<![\w'=-])(?:ARG\d|ARGM-[A-Z]+)(?![\w'=])/g, (role) => `${roleName(role)} (${role})`],
];
const ECHO = / \((['"]).*\1\)/; // of a text that is in plain sight, in its field

/** `field` is the request's name for it, such as `premises.1`, and `subject` the page's. */
export function reworded({ message, field }, subject = "the text") {
  const named = field ? message.replace(`'${field}'`, subject) : message;
  const text = REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), named);
  return (/^\S+\.\w/.test(text) ? text : capital(text)).replace(/(?<![.?])$/, "."); // a file's name keeps its case
}

/** Shows a fault at the field inside `root` whose `data-field` it names. Gives whether there is one. */
export function blame(root, fault) {
  const field = [...root.querySelectorAll("[data-field]")].find((one) => one.dataset.field === fault.field);
  if (!field?.checkVisibility()) return false;
  const id = `fault-${root.id}-${fault.field}`;
  const text = reworded(fault, field.dataset.subject ?? `the ${fault.field}`).replace(ECHO, "");
  if (document.getElementById(id)?.textContent === text) return true;
  absolve(field);
  field.setAttribute("aria-invalid", true);
  field.setAttribute("aria-describedby", id);
  field.closest(".field").append(el("p.fault", { id, role: "alert" }, text));
  if (!document.activeElement.matches("[aria-invalid], input")) field.focus();
  return true;
}

export function absolve(field) {
  if (!field.hasAttribute("aria-invalid")) return;
  document.getElementById(field.getAttribute("aria-describedby"))?.remove();
  for (const name of ["aria-invalid", "aria-describedby"]) field.removeAttribute(name);
}
