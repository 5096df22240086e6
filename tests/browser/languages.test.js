// The message catalogues, and the page in Persian.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import i18next from "i18next";
import { Catalogue } from "../../src/server/page/js/catalogue.js";
import { referee, stage } from "./harness.js";

const scene = stage();

const PAGE = join(import.meta.dirname, "../../src/server/page");
const read = (path) => readFileSync(join(PAGE, path), "utf8");
const catalogues = Object.fromEntries(
  readdirSync(join(PAGE, "messages")).map((file) => [file.replace(".json", ""), JSON.parse(read(`messages/${file}`))]),
);
const { $defs: schema } = JSON.parse(read("../../../docs/reply.schema.json"));

const wordsOf = (type) => type.enum ?? type.oneOf.flatMap((it) => it.enum ?? it.const);
const stemOf = (key) => key.split("_")[0];
const placesIn = (message) =>
  [...message.matchAll(/\{\{(\w+)(?:, (\w+))?\}\}/g)].map(([, name, format]) => ({ name, format }));
const namesIn = (message) => [...new Set(placesIn(message).map(({ name }) => name))].sort();

const REASONS = schema.reason.oneOf.map(({ properties: { code, reason, values } }) => ({
  code: code.const,
  reason: reason.const,
  values: values?.required ?? [],
}));

/** Only the console, which shows the engine's own lines, or another program can meet these. */
const NEVER_MET = {
  codes: ["bad-option", "nothing-to-redo", "id-in-use"],
  reasons: ["not-ucc-rules", "no-server", "table-needs-ranks"],
};

/** Messages whose keys the page puts together, from these words. */
const FAMILIES = {
  side: wordsOf(schema.seat),
  colour: wordsOf(schema.side),
  rank: wordsOf(schema.rank),
  ruleset: referee("hello")[0].rulesets,
  gist: referee("hello")[0].rulesets,
  key: Object.keys(referee("rules")[0].rules),
  attack: ["win", "loss", "tie"],
  fate: ["win", "loss", "tie"],
  lost: ["flag-captured", "no-moves", "flag-undefended", "resignation", "timeout", "abandonment"],
  drawn: ["no-moves", "quiet-limit", "move-limit", "aborted", "abandonment", "agreement"],
  offers: wordsOf(schema.offerKind),
  offered: wordsOf(schema.offerKind),
  declined: wordsOf(schema.offerKind),
  mark: wordsOf(schema.mark),
  verdict: wordsOf(schema.mark),
  turning: wordsOf(schema.turningKind),
  kind: wordsOf(schema.turningKind),
};

/** The message that words an error, as `errors.js` chooses it. */
const keyOf = ({ code, reason }) => [`error.${reason}`, `code.${code}`].find((key) => key in catalogues.en);

test("every message that the page asks for exists, and every message is asked for", () => {
  const files = readdirSync(join(PAGE, "js"), { recursive: true }).filter((file) => file.endsWith(".js"));
  const source = [read("index.html"), ...files.map((file) => read(`js/${file}`))].join("\n");
  const literal = [...source.matchAll(/"([a-z]+\.[a-z][a-z0-9-]*)"/g)].map(([, key]) => key);
  const built = [...source.matchAll(/`([a-z]+)\.\$\{/g)].map(([, family]) => family);
  assert.deepEqual(new Set(built), new Set([...Object.keys(FAMILIES), "error", "code"]));

  const members = Object.entries(FAMILIES).flatMap(([family, words]) => words.map((word) => `${family}.${word}`));
  const asked = new Set(["door", ...literal, ...members, ...REASONS.map(keyOf).filter(Boolean)]);
  assert.deepEqual(new Set(Object.keys(catalogues.en).map(stemOf)), asked);
});

test("the document has no text of its own", () => {
  const body = read("index.html").replace(/<head>.*<\/head>|<noscript>.*<\/noscript>|<code.*<\/code/gs, "");
  assert.deepEqual(body.replace(/<[^>]*>/g, "").match(/\p{L}+/gu), null);
  assert.doesNotMatch(body, /\s(aria-label|placeholder|title)=/);
});

test("every error that the page can meet has a wording, which needs only that error's values", () => {
  for (const error of REASONS) {
    const { code, reason, values } = error;
    if (NEVER_MET.codes.includes(code) || NEVER_MET.reasons.includes(reason)) continue;
    assert.ok(keyOf(error), `${code} ${reason} has no message`);
    for (const name of namesIn(catalogues.en[keyOf(error)]))
      assert.ok(values.includes(name), `${reason} has no ${name}`);
  }
});

test("each language has every message, with the same values and all its plural forms", () => {
  for (const [language, messages] of Object.entries(catalogues)) {
    const forms = new Intl.PluralRules(language).resolvedOptions().pluralCategories;
    const wanted = Object.entries(catalogues.en).flatMap(([key, english]) => {
      if (key.endsWith("_one")) return [];
      return key.endsWith("_other") ? forms.map((form) => [key.replace(/other$/, form), english]) : [[key, english]];
    });
    assert.deepEqual(new Set(Object.keys(messages)), new Set(wanted.map(([key]) => key)), language);
    for (const [key, english] of wanted.filter(([key]) => !key.endsWith("_one"))) {
      assert.deepEqual(namesIn(messages[key]), namesIn(english), `${key} in ${language}`);
    }
  }
});

test("the page reads every message as i18next does", async () => {
  const SAMPLES = {
    number: 1234,
    percent: 0.25,
    list: ["a", "b"],
    duration: 90_000,
    side: "red",
    colour: "red",
    rank: "spy",
  };
  for (const [lng, translation] of Object.entries(catalogues)) {
    const catalogue = new Catalogue(lng, "ltr", translation);
    const library = i18next.createInstance();
    await library.init({
      lng,
      resources: { [lng]: { translation } },
      keySeparator: false,
      interpolation: { escapeValue: false },
    });
    for (const [name, format] of Object.entries(catalogue.formats)) {
      if (name !== "number" && name !== "list") library.services.formatter.add(name, format);
    }
    for (const [key, message] of Object.entries(translation)) {
      const [stem, suffix] = key.split("_");
      const values = Object.fromEntries(placesIn(message).map(({ name, format }) => [name, SAMPLES[format] ?? "x"]));
      Object.assign(values, { one: { count: 1 }, other: { count: 7 } }[suffix] ?? { context: suffix });
      assert.equal(catalogue.text(stem, values), library.t(stem, values), key);
    }
  }
});

scene(
  "in Persian the page runs from right to left, but the board does not",
  async (player, page) => {
    const { fa } = catalogues;
    await player.sees("#lobby", fa["language.note"]);
    assert.equal(await page.getAttribute("html", "dir"), "rtl");
    await player.sees("#summary", "۳۴ مهره");
    await page.click("#start");
    await player.press(fa["action.ready"]);
    const leftOf = async (selector) => (await page.locator(selector).boundingBox()).x;
    assert.ok((await leftOf("aside")) < (await leftOf("#board")));
    assert.ok((await leftOf("[data-square=a1]")) < (await leftOf("[data-square=j1]")));
    const { square } = await page.locator(".piece:has([href='#flag'])").evaluate((it) => ({ square: it.dataset.at }));
    assert.equal(await leftOf(`[data-at=${square}]`), await leftOf(`[data-square=${square}]`));
    await player.move(square, "e6");
    await player.sees("#notice", fa["error.immobile"]);
    assert.doesNotMatch(await page.locator("body").innerText(), /[a-z]{2}/i, "no English is left");

    await page.click("#menu");
    await page.selectOption("#language", "en");
    await player.sees("#headline-title", "Your move");
    assert.equal(await page.getAttribute("html", "dir"), "ltr");
  },
  { locale: "fa-IR" },
);
