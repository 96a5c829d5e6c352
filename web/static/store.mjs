// The reader's work, in localStorage. Each record has a path, such as "exercises/khan-next-word".

import { site } from "./book.mjs";
import { NewerVersion, parse, serialise } from "./format.mjs";

const FIRST_EDITION_KEY = "markov-book-progress"; // read until this copy of the book has its own
const KEY = `${FIRST_EDITION_KEY}:${new URL(site).pathname}`;
const DAMAGED_KEY = `${KEY}:damaged`;
const NAME_KEY = `${KEY}:name`;

const listeners = [];
const unsaved = new Map(); // changes that storage refused; null stands for a removal
let records = new Map();

/** Why nothing is being saved, or "" if all is well. */
export let problem = "";

/** The stored text, as it was when some of it could not be read. */
export let damaged = "";

export const get = (path) => records.get(path);
export const under = (prefix) => [...records].filter(([path]) => path.startsWith(prefix));
export const exported = (name) => serialise(records, name);

/** The name for exports. If storage refuses it, the reader only has to type it again. */
export const readerName = () => quietly(() => localStorage.getItem(NAME_KEY)) ?? "";
export const setReaderName = (name) => quietly(() => localStorage.setItem(NAME_KEY, name));

/** Call `listener` now and after each change, in this tab or another. */
export function subscribe(listener) {
  listeners.push(listener);
  listener();
}

export const set = (path, record) => change([[path, record]]);

/** Apply [path, record] pairs, where a null record is a removal. Returns a function that undoes it. */
export function change(changes) {
  const before = changes.map(([path]) => [path, records.get(path) ?? null]);
  for (const [path, record] of changes) unsaved.set(path, record);
  synchronise();
  return () => change(before);
}

export function forgetDamaged() {
  change([...records]);
  localStorage.removeItem(DAMAGED_KEY);
  synchronise();
}

/** What can be read of storage. Anything else is set aside, before a write can replace it. */
function stored() {
  const text = localStorage.getItem(KEY) ?? localStorage.getItem(FIRST_EDITION_KEY) ?? serialise([]);
  let found = { records: new Map(), damaged: ["all"] };
  try {
    found = parse(text);
  } catch (error) {
    if (error instanceof NewerVersion) throw error;
  }
  damaged = localStorage.getItem(DAMAGED_KEY) ?? "";
  records = found.records;
  if (found.damaged.length && !damaged.includes(text)) {
    localStorage.setItem(DAMAGED_KEY, (damaged += `${text}\n`));
  }
}

/** Read, change and write in one step, so that another tab's work is kept. */
function synchronise() {
  try {
    stored();
    applyUnsaved();
    if (unsaved.size) localStorage.setItem(KEY, serialise(records));
    else probe();
    unsaved.clear();
    problem = "";
  } catch (error) {
    applyUnsaved();
    problem =
      error instanceof NewerVersion
        ? "Nothing is being saved: this browser holds progress from a newer edition of the book."
        : "Nothing is being saved: this browser’s storage is blocked or full.";
  }
  for (const listener of listeners) listener();
}

function applyUnsaved() {
  for (const [path, record] of unsaved) {
    if (record) records.set(path, record);
    else records.delete(path);
  }
}

function quietly(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function probe() {
  localStorage.setItem(`${KEY}:probe`, "1");
  localStorage.removeItem(`${KEY}:probe`);
}

addEventListener("storage", ({ key }) => (key === KEY || key === null) && synchronise());
addEventListener("pageshow", synchronise);
synchronise();
