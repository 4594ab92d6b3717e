// The switch between sentence models, which Map, Edit and Steer each have.

import * as address from "./address.js";
import { el, offer } from "./dom.js";
import { constant } from "./server.js";

const KINDS = {
  semantic: "Holds what each role’s words mean.",
  slots: "Holds the exact words, role by role.",
  unsupervised: "One short vector, trained without roles.",
  supervised: "One short vector, trained to tell the roles too.",
  conditional: "One short vector, trained with the roles given.",
  "optimus-small": "One short vector read by a language model, trained without roles.",
  "optimus-small-supervised": "One short vector read by a language model, trained to tell the roles too.",
  "optimus-small-conditional": "One short vector read by a language model, trained with the roles given.",
};

/** `choose` is given the model's name, or nothing for the default. Gives the function that shows the address's. */
export function modelSwitch(place, choose) {
  const onchange = () => choose(select.selectedIndex ? select.value : undefined);
  const [select, about] = [el("select", { onchange }), el("p.hint")];
  place.append(el("label.inline", "Model", select), about);
  return async () => {
    const spaces = (await constant("page/spaces")) ?? [];
    if (!place.checkVisibility()) return;
    const name = address.params.model ?? spaces[0]?.name;
    const own = spaces.find((one) => one.name === name);
    const unknown = name && !own ? [[name, `${name} (not here)`]] : [];
    offer(select, [...spaces.map((one) => [one.name, one.name]), ...unknown], name);
    about.textContent = own ? `${KINDS[own.objective] ?? ""}${own.pretrained ? " Its decoder is pretrained." : ""}` : "";
  };
}
