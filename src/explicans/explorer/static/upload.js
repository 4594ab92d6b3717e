// A file, chosen or dropped on a field, becomes that field's text. The server reads it as the commands do.

import { button, el, fill } from "./dom.js";
import { blame, reworded } from "./faults.js";
import { isChanged, type } from "./form.js";
import { watch } from "./progress.js";
import { Call, constant } from "./server.js";

const DOCUMENTS = ".txt,.md,.markdown,.html,.htm,.xhtml,.docx,.pdf";
const RECORDS = `${DOCUMENTS},.json,.jsonl,.csv,.tsv`;
const ENDINGS = { text: DOCUMENTS, source: RECORDS, facts: `${RECORDS},.xlsx,.parquet` };

/** `kind` is one of ENDINGS. With `another`, which gives a new field or nothing, several files may come at once. */
export function acceptFiles(field, kind, another) {
  const box = field.closest(".field");
  const note = el("div.note", { role: "status" });
  const picker = el("input", { type: "file", accept: ENDINGS[kind], hidden: "", multiple: another && "", onchange: () => share([...picker.files]) });
  const open = button(".plain.small", () => picker.click(), { "aria-label": `Open a file for the ${kind}` }, another ? "Open files" : "Open a file");
  (box.querySelector(".corner") ?? box.appendChild(el("div.corner"))).prepend(open);
  box.append(picker, note);
  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  field.addEventListener("dragover", (event) => carriesFile(event) && event.preventDefault());
  field.addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    share([...event.dataTransfer.files]);
  });

  let call, read;
  field.addEventListener("input", () => {
    fill(note);
    if (!field.value) nameFile(field);
  });
  field.addEventListener("replaced", () => {
    call?.cancel();
    fill(note);
  });

  const refuse = (message) => blame(field.closest("main"), { message, field: field.dataset.field });

  function share(files) {
    picker.value = ""; // so that the same file can be chosen again
    const isTyped = field.value.trim() && isChanged(field) && field.value !== read; // and so kept nowhere else
    if (isTyped && !another && files.length && !confirm("Replace what you have typed with the file’s text?")) return;
    const places = files.map((_, at) => (at || (isTyped && another) ? another?.() : field));
    const left = files.filter((_, at) => !places[at]);
    const reading = places.map((place, at) => place?.read(files[at]));
    if (left.length) Promise.all(reading).then(() => refuse(`there is no room for ${left.map(({ name }) => name).join(", ")}`));
  }

  field.read = async (file) => {
    call?.cancel();
    let unwatch;
    try {
      const most = (await constant("page/status"))?.largest_file;
      if (file.size > most) throw new Error(`${file.name} is too large; the limit is ${most / 1e6} MB`);
      call = new Call("page/read", JSON.stringify({ name: file.name, content: await base64(file), field: kind }));
      unwatch = watch(note, call, "reading the file");
      const { data, warnings } = await call.answer;
      type(field, data);
      read = field.value;
      if (another) nameFile(field, file.name);
      fill(note, warnings.map((message) => el("p.warning", reworded({ message }))));
    } catch (error) {
      if (error.name !== "AbortError") refuse(error.message);
    } finally {
      unwatch?.();
    }
  };
}

/** The name of the file that a field's text came from stands under it. */
export function nameFile(field, name = "") {
  field.parentElement.dataset.file = name;
}

export const fileOf = (field) => field.parentElement.dataset.file;

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
