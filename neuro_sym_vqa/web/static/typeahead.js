// Keys that are pressed ahead of the server's reply. They are meant for the page as that reply will leave it,
// so they wait for it. If the reply is not the expected one, they are dropped and the page says so.

const HELD_KEYS = ["Enter", "Escape", "Tab", "Backspace", "Delete", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
let awaitedReplies = 0, heldKeys = [], isReplaying = false, areShortcutsPaused = false;

const isCommand = ({ ctrlKey, metaKey, altKey }) => metaKey || (ctrlKey && !altKey);  // Ctrl with Alt types a character.

function showNotice(message) {
  Object.assign(byId("notice"), { hidden: !message, textContent: message ?? "" });
}

// As `enqueue`, but keys wait for it. The action returns false, or throws, if it did not do what the person expected.
function enqueueBeforeKeys(doing, action) {
  awaitedReplies += 1;
  return enqueue(doing, async () => {
    let wentWell = false;
    try {
      wentWell = (await action()) !== false;
    } finally {
      awaitedReplies -= 1;
      if (wentWell) replayKeys();
      else dropKeys();
    }
  });
}

// The person believes that they are typing in a field, and the rest of their word must not run as shortcuts.
function pauseShortcuts(reason) {
  heldKeys = [];
  areShortcutsPaused = true;
  showNotice(`${reason} Press Esc to use the keys again.`);
}

function dropKeys(keys = heldKeys) {
  if (!keys.length) return;
  const names = keys.map(({ key }) => (key.length > 1 ? ` ${key} ` : key)).join("").trim();
  const reason = `These keys were not used, since the page did not go where they expected: ${names}.`;
  heldKeys = [];
  if (keys.some(opensField) && !isField(document.activeElement)) pauseShortcuts(reason);
  else showNotice(reason);
}

function replayKeys() {
  isReplaying = true;
  while (heldKeys.length && !awaitedReplies) {
    const key = heldKeys.shift(), target = document.activeElement;
    const isUnhandled = target.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true }));
    if (isUnhandled && !doDefaultAction(key, target)) dropKeys([key, ...heldKeys]);
  }
  isReplaying = false;
}

// A browser does nothing for a key that a script sends. Returns false if this cannot stand in for it either.
function doDefaultAction(held, target) {
  const { key, shiftKey } = held;
  if (key === "Tab") {
    const canBeReached = (one) => one === target || (one.tabIndex >= 0 && !one.disabled && one.getClientRects().length);
    const order = [...document.querySelectorAll("input, select, button, summary, [tabindex]")].filter(canBeReached);
    focusField(order[order.indexOf(target) + (shiftKey ? -1 : 1)]);
  } else if (!isField(target)) {
    if ([" ", "Enter"].includes(key) && target.matches("button, summary, input")) target.click();
  } else if (key === "Enter") target.form?.requestSubmit();
  else if (target.matches("select") || isCommand(held)) return false;
  else if (key === "Backspace") document.execCommand("delete");
  else return key.length === 1 && document.execCommand("insertText", false, key);
  return true;
}

function mustWait(event) {
  if (heldKeys.length) return isCommand(event) ? isUndoKey(event) : event.key.length === 1 || HELD_KEYS.includes(event.key);
  // A question is about the picture that is being opened, but what is typed in any other field is about this one.
  if (isField(event.target)) return event.target.id === "question" && event.key === "Enter" && navigations > 0;
  return awaitedReplies > 0 && Boolean(shortcutFor(event));
}

window.addEventListener("keydown", (event) => {
  if (isReplaying || !event.key || event.isComposing) return;
  if (event.key === "Escape") [areShortcutsPaused, byId("notice").hidden] = [false, true];
  const isPaused = areShortcutsPaused && !isField(event.target) && Boolean(shortcutFor(event));
  if (!isPaused && !mustWait(event)) return;
  event.preventDefault();
  event.stopPropagation();
  const { key, shiftKey, ctrlKey, metaKey, altKey, repeat } = event;
  if (!isPaused) heldKeys.push({ key, shiftKey, ctrlKey, metaKey, altKey, repeat });
}, true);

// A click moves the focus and the selection, on which the waiting keys rely.
window.addEventListener("pointerdown", () => {
  showNotice(null);
  dropKeys();
  areShortcutsPaused = false;
}, true);
