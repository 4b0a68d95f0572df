// This browser's runs. The server lists none, so this is the only way back to one.

const KEY = "ntscot runs";

export function remembered() {
  return JSON.parse(localStorage.getItem(KEY) ?? "{}");
}

export function remember(id, topic, notes) {
  const run = { topic, notes, made: new Date().toLocaleString() };
  localStorage.setItem(KEY, JSON.stringify({ [id]: run, ...remembered() }));
}

export function forget(id) {
  localStorage.setItem(KEY, JSON.stringify({ ...remembered(), [id]: undefined }));
}
