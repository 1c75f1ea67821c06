// Exercises a small project: imports each module, then calls its exported functions and methods twice.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { format } from "node:util";

import Anthropic from "@anthropic-ai/sdk";

const ARGUMENTS = readFileSync(new URL("arguments.json", import.meta.url), "utf8");
const history = () => [{ role: "user", content: "Hello" }];
const GUESSES = [() => "Hello", history, () => ({ json: async () => ({ messages: history() }), messages: history() })];
const outcomes = {};
let printed = "";

function argumentFor(name, guess) {
  if (/client|anthropic/i.test(name)) return new Anthropic();
  const known = Object.entries(JSON.parse(ARGUMENTS)).find(([pattern]) => new RegExp(pattern, "i").test(name));
  return known ? known[1] : guess();
}

function argumentsFor(code, guess) {
  const parameters = /\(([^)]*)\)/.exec(code)?.[1].match(/\{[^}]*\}|[^,]+/g) ?? [];
  const fields = (pattern) => Object.fromEntries(pattern.match(/\w+/g).map((key) => [key, argumentFor(key, guess)]));
  return parameters.map((one) => (one[0] === "{" ? fields(one) : one.includes("=") ? undefined : argumentFor(one, guess)));
}

async function attempt(label, action) {
  printed = "";
  try {
    const result = await action();
    if (result?.[Symbol.asyncIterator]) for await (const _ of result);
    outcomes[label] = { result: typeof result === "object" ? null : result, printed };
    return result;
  } catch (error) {
    outcomes[label] = { error: String(error).slice(0, 300), printed };
  }
}

// A parameter whose name says nothing is given one kind of value after another, until the call works.
async function exercise(name, value, receiver) {
  const code = String(value);
  const isClass = code.startsWith("class");
  for (const [number, guess] of GUESSES.entries()) {
    const label = `${name} #${number}`;
    const given = argumentsFor(isClass ? (/constructor\(.*/s.exec(code)?.[0] ?? "") : code, guess);
    const call = () => (isClass ? new value(...given) : value.apply(receiver, given));
    const result = await attempt(label, call);
    if (outcomes[label].error && given.length) continue;
    if (!isClass) return attempt(`${label} again`, call);
    for (const [key, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(value.prototype))) {
      if (result && method && key !== "constructor") await exercise(`${label}.${key}`, method, result);
    }
    return;
  }
}

process.chdir(process.argv.pop());
console.log = (...parts) => (printed += `${format(...parts)}\n`);
process.on("unhandledRejection", (error) => (outcomes.rejection = { error: String(error), printed }));
process.on("exit", () => writeFileSync("outcomes.json", JSON.stringify(outcomes)));
for (const path of readdirSync(".", { recursive: true }).filter((name) => /\.[cm]?[jt]sx?$/.test(name)).sort()) {
  const module = await attempt(path, () => import(pathToFileURL(resolve(path))));
  const exported = { ...module, ...(typeof module?.default === "object" && module.default) };
  for (const [name, value] of Object.entries(exported)) {
    if (typeof value === "function") await exercise(`${path} ${name}`, value);
  }
}
process.exit();
