// The texts of `index.html`, and the choice of language.

import { LANGUAGES, language, t } from "../messages.js";
import { preferences } from "../storage.js";

export function translatePage() {
  Object.assign(document.documentElement, { lang: language, dir: LANGUAGES[language].direction });
  for (const element of document.body.querySelectorAll("*")) {
    const { text, label, hint } = element instanceof HTMLElement ? element.dataset : {};
    if (text) element.prepend(t(text));
    if (label) element.ariaLabel = t(label);
    if (hint) element.setAttribute("placeholder", t(hint));
  }
  document.title = t("app.name");
}

export function listenToLanguage() {
  for (const choice of document.querySelectorAll("select")) {
    if (!choice.classList.contains("language")) continue;
    choice.append(...Object.entries(LANGUAGES).map(([tag, { name }]) => new Option(name, tag)));
    choice.value = language;
    choice.addEventListener("change", () => {
      preferences.change({ language: choice.value });
      // The page comes back as it was.
      location.reload();
    });
  }
}
