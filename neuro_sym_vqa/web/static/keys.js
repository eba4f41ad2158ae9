// The keyboard shortcuts, and their list on the page. Only Esc acts while a text field has the focus.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REACTION_TIME = 500;  // milliseconds, in which a person cannot yet have noticed that the picture did not change

const opensField = (event) => !isCommand(event) && /^[aeqrt/]$/i.test(event.key);
const isUndoKey = (event) => isCommand(event) && /^[zy]$/i.test(event.key);
const withPicture = (action) => (event) => view && action(event);

function focusField(field) {
  field?.focus();
  field?.select?.();
}

function beginTyping(field, otherwise) {
  if (field) focusField(field);
  else pauseShortcuts(otherwise);
}

// Just after the page has failed to go on, a key is still meant for an object of the next picture.
function withSelection(action) {
  return withPicture((event) => (performance.now() - stayedAt < REACTION_TIME ? dropKeys([event, ...heldKeys]) : action(selected)));
}

const editName = withSelection((number) => beginTyping(byId(`thing-${number}`)?.querySelector("input, select"), "Choose an object first, with J or K."));
const deleteSelected = withSelection((id) => rowIds().includes(id) && remove(id));
const typeAnswer = withPicture(() => beginTyping(byId(`truth-${latestQuestion()?.id}`), "There is no question to answer."));
const focusQuestion = withPicture(() => byId("question").focus());
const showKeys = () => (byId("keys").toggleAttribute("open"), byId("keys").scrollIntoView({ block: "nearest" }));

const KEYS = [
  ["N, P", "Next and previous picture", { n: withPicture(() => openNeighbour("next")), p: withPicture(() => openNeighbour("previous")) }],
  ["D", "Mark it done, and go on", { d: withPicture(() => (view.state === "done" && !firstContradiction() ? openNeighbour("next") : markDone())) }],
  ["J, K", "Next and previous object", { j: withPicture(() => selectNeighbour(1)), k: withPicture(() => selectNeighbour(-1)) }],
  ["E", "Edit its name; Tab leads to its attributes", { e: editName }],
  ["C", "Confirm it", { c: withSelection((id) => rowIds().includes(id) && (objectByNumber(id) && confirmObject(id), selectNeighbour(1))) }],
  ["X, Delete", "Delete it", { x: deleteSelected, delete: deleteSelected, backspace: deleteSelected }],
  ["Arrows", "Move its box; with Shift, resize it; with Alt, finely", {}],
  ["A, B", "Add an object in the middle, or by drawing its box", { a: withPicture(() => beginObject()), b: withPicture(() => setDrawing(!isDrawing())) }],
  ["R", "Add a relation", { r: withPicture(beginRelation) }],
  ["Q", "Ask", { q: focusQuestion, "/": focusQuestion }],
  ["Y, T", "Confirm the answer to your latest question, or type the true one", { y: withPicture(() => confirmAnswer(latestQuestion())), t: typeAnswer }],
  ["Ctrl+Z", "Undo your own last change; with Shift, redo", {}],
  ["S", "Export the pictures that are done", { s: downloadExport }],
  ["Esc", "Leave a field", {}],
  ["?", "These keys", { "?": showKeys }],
];
byId("keys").lastChild.append(...KEYS.flatMap(([keys, does]) => [make("dt", {}, keys), make("dd", {}, does)]));

// Returns what a key does, which takes the event, or nothing if the key is left to the browser.
function shortcutFor(event) {
  const { key, target, altKey, shiftKey, repeat } = event, letter = key.toLowerCase();
  if (key === "Escape") return withPicture(() => (isField(target) ? leave(target) : select(null), setDrawing(false), endObject()));
  // In a text field, undo is the browser's, and takes back typing.
  if (isUndoKey(event) && (!isField(target) || target.matches("select"))) return withPicture(() => change({ action: letter === "y" || shiftKey ? "redo" : "undo" }));
  if (isField(target) || isCommand(event)) return null;
  if (ARROWS[key]) return view && (objectByNumber(selected) || sketch) && withSelection(() => nudge(ARROWS[key], shiftKey, altKey ? 1 : NUDGE));
  return !altKey && (!repeat || "jk".includes(letter)) && KEYS.map(([, , actions]) => actions[letter]).find(Boolean);
}

on(document, "keydown", (event) => {
  const action = event.key && shortcutFor(event);
  if (action) (event.preventDefault(), action(event));
});
