// The player's language. All that the page says comes from its catalogue, in `messages/`.

import { FILES } from "./address.js";
import { Catalogue } from "./catalogue.js";
import { preferences } from "./storage.js";

/** @import { Values } from "./catalogue.js" */

/** @type {Record<string, { name: string, direction: "ltr" | "rtl" }>} */
export const LANGUAGES = { en: { name: "English", direction: "ltr" }, fa: { name: "فارسی", direction: "rtl" } };

const wanted = [preferences.read().language, ...navigator.languages.map((tag) => tag.split("-")[0])];
export const language = wanted.find((it) => it && Object.hasOwn(LANGUAGES, it)) ?? "en";

const response = await fetch(new URL(`messages/${language}.json`, FILES));
const catalogue = new Catalogue(language, LANGUAGES[language].direction, await response.json());

export const { formats } = catalogue;

/** @type {(key: string, values?: Values) => string} */
export const t = (key, values) => catalogue.text(key, values);

/** @type {(key: string) => boolean} */
export const hasMessage = (key) => catalogue.has(key);
