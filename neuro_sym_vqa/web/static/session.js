// The page's connection to the server, and the state that the other scripts build on. Read this file first.
//
// The scripts are plain ones, with one global scope, in the order that index.html gives. `view` is the server's View of
// the open picture (see web/schema.py). `change` sends a change, and then draws the new view. Every change is sent until
// it is acknowledged, in the order in which it was made.

const randomId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
const CHOICES = "nsvqa-choices", IDLE_AUTHOR = "nsvqa-author";  // keys in localStorage
const RETRY_MS = 2000;
const TAB = randomId();
// Choices that an earlier release stored include an author, which all its tabs used.
const { author: sharedAuthor, ...choices } = { reasoners: [], detector: null, ...JSON.parse(localStorage.getItem(CHOICES)) };
let view = null;
let queue = Promise.resolve();
let pendingActions = 0, unstoredChanges = 0;

// Undo goes through one author's changes, and no two open tabs share an author. A tab that closes or reloads
// leaves its author to the next that opens.
const author = localStorage.getItem(IDLE_AUTHOR) ?? sharedAuthor ?? randomId();
const claimAuthor = () => localStorage.getItem(IDLE_AUTHOR) === author && localStorage.removeItem(IDLE_AUTHOR);
claimAuthor();
on(window, "pageshow", claimAuthor);
on(window, "pagehide", () => localStorage.setItem(IDLE_AUTHOR, author));

function saveChoices(chosen) {
  localStorage.setItem(CHOICES, JSON.stringify(Object.assign(choices, chosen)));
}

function showError(message) {
  Object.assign(byId("error"), { hidden: !message, textContent: message ?? "" });
}

async function send(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw Object.assign(new Error("The server does not answer. Start `nsvqa serve` again."), { isTransient: true });
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: "The server failed. Its terminal says why." }));
  const message = Array.isArray(detail) ? `${detail[0].loc.at(-1)}: ${detail[0].msg}.` : detail;
  throw Object.assign(new Error(message), { status: response.status, isTransient: response.status === 507 });
}

const get = async (path, query) => (await send(`${path}?${new URLSearchParams(query)}`)).json();
const post = (path, body) => send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
const requestFor = (picture) => ({ picture, author, reasoners: choices.reasoners, default_detector: choices.detector });
const pictureUrl = (picture, side) => `api/pictures/${encodeURIComponent(picture)}?side=${side}`;

// Runs actions one after another, so that a late reply never overwrites a newer one. `doing` is the status to show.
// It is empty for an action that the person did not start, which then leaves any error on the page.
function enqueue(doing, action) {
  pendingActions += 1;
  if (doing) showError(null);
  document.body.classList.add("busy");
  queue = queue.then(() => {
    byId("status").textContent = doing;
    return action();
  }).catch((error) => showError(error.message)).then(() => {
    byId("status").textContent = "";
    document.body.classList.toggle("busy", --pendingActions > 0);
  });
  return queue;
}

const fetchView = async (picture) => (await post("project/view", requestFor(picture))).json();

async function refreshView() {
  if (view) showView(await fetchView(view.picture));
}

// Stores a change. `made` is an Edit or a Step of the API, or a function that returns one when its turn comes.
// `revision` is the one that was shown when the person began. `then` runs on success, and `otherwise` on failure.
// Keys wait for the reply, unless the change is one of a `gesture`, which the page has already drawn.
function change(made, { revision = view.revision, detector = view.detectors[0], id = randomId(), gesture, doing = "Storing…", then, otherwise } = {}) {
  const request = { ...requestFor(view.picture), detector, revision, gesture, tab: TAB, token: id };
  unstoredChanges += 1;
  return (gesture ? enqueue : enqueueBeforeKeys)(doing, async () => {
    try {
      request.change = typeof made === "function" ? made() : made;
      if (!request.change) return;
      const fresh = await postUntilStored(request);
      then?.(fresh);
      if (fresh.picture === view?.picture) showView(fresh);
      if (fresh.notice) showError(fresh.notice);
      return !fresh.notice;
    } catch (error) {
      otherwise?.();
      await refreshView().catch(() => {});
      throw error;
    } finally {
      unstoredChanges -= 1;
    }
  });
}

async function postUntilStored(request) {
  for (let failed = false; ; failed = true) {
    try {
      const fresh = await (await post("project/changes", request)).json();
      if (failed) showError(null);
      return fresh;
    } catch (error) {
      if (!error.isTransient) throw error;
      showError(`${error.message} Keep this tab open: it goes on trying to store your last changes.`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

// Returns a text field for one fact. `made` turns its text into a change. Enter sends the text, edited or not. Leaving
// the field sends it only if it was edited, and Escape restores it. `typedAt` is the revision at which typing began.
function factField(attributes, made, then) {
  const state = ({ target }) => {
    const [revision, value] = [target.typedAt ?? drawnAt(target), target.value.trim()];
    const settle = () => target.value.trim() === value && (target.typedAt = null);
    target.sent = target.value;
    change(made(value), { revision, then: (fresh) => (settle(), then?.(fresh)), otherwise: settle });
  };
  return make("input", {
    maxlength: 80, autocomplete: "off", "data-revision": view.revision, ...attributes,
    oninput: ({ target }) => Object.assign(target, { typedAt: target.typedAt ?? drawnAt(target), sent: null }),
    onblur: (event) => event.target.isConnected && document.activeElement !== event.target && isUnsent(event.target) && state(event),
    onkeydown: (event) => {
      if (event.key === "Escape") Object.assign(event.target, { typedAt: null, value: event.target.defaultValue });
      if (event.key !== "Enter" || event.isComposing) return;
      if (event.target.typedAt == null ? event.target.value : isUnsent(event.target)) state(event);
      leave(event.target);
    },
  });
}

// The revision at which a field was last drawn. It is older than the view's if someone has removed what the field is about.
const drawnAt = (field) => Number(field.dataset.revision);
const isUnsent = (field) => field.typedAt != null && field.sent !== field.value;
const leave = (field) => (field.closest("[tabindex]") ? field.closest("[tabindex]").focus() : field.blur());

on("error", "click", () => getSelection().isCollapsed && showError(null));
on(window, "beforeunload", (event) => (unstoredChanges || heldKeys.length || isUnsent(document.activeElement)) && event.preventDefault());
