// The entry point: draws a picture's view, polls for other people's changes, and starts the page.

const POLL_MS = 1000;
let lastChecksum = null;

function showView(fresh) {
  if (view?.picture === fresh.picture) markChangedAnswers(view, fresh);
  else {
    selected = sketch = null;
    byId("new").hidden = true;
    moved.clear();
    for (const id of ["picture", "objects", "relations", "relate", "answers"]) byId(id).replaceChildren();
  }
  view = fresh;
  const { scene, state, detectors } = view, isDone = state === "done";
  bench().hidden = false;
  byId("welcome").hidden = true;
  byId("done").hidden = isDone;
  byId("reopen").hidden = !isDone;
  byId("legend").hidden = !detectors.length;
  byId("remove").hidden = !view.removable;
  Object.assign(byId("warning"), { hidden: !scene.warning, textContent: `Warning: ${scene.warning}.` });
  Object.assign(byId("badge"), { className: `state ${isDone ? "done" : "draft"}`, textContent: isDone ? "done" : "draft" });
  byId("about").textContent = `${view.name}: ${scene.objects.filter((one) => !one.faint).length} objects${detectors.length ? ", by" : ""}`;
  for (const way of ["undo", "redo"]) Object.assign(byId(way), { disabled: !view[way], title: (view[way] ?? "").slice(0, 200) });
  patch(byId("detectors"), [detectors.length > 0 && make("select", { id: "detector", "aria-label": "Detector", onchange: chooseDetector },
    [...detectors].sort().map((name) => make("option", { selected: name === detectors[0] }, name)))]);
  patch(byId("conflicts"), view.conflicts.map(({ id, stands, waits }) => make("div", { id: `conflict-${id}`, class: "conflict bar" },
    make("span", {}, `Two changes met. This one stands: ${stands}. This one waits: ${waits}.`),
    make("button", { onclick: () => change({ action: "dismiss", id }) }, "Keep the first"), make("button", { onclick: () => change({ action: "take", id }) }, "Use the second"))));
  light(bench(), null);
  for (const draw of [drawPicture, drawObjects, drawRelations, drawGraph, drawQuestions]) draw();
}

// The choice holds for this picture, and for all that nobody has begun.
function chooseDetector({ target }) {
  saveChoices({ detector: target.value });
  if (view.state === "new" && !view.revision) enqueueBeforeKeys(DETECTING, refreshView);
  else change({ action: "redraft" }, { detector: target.value, doing: DETECTING });
}

// A row that someone else has removed stays only while its field has the focus.
on(document, "focusout", ({ target }) => target.closest(".gone") && setTimeout(() => view && showView(view)));
// The second click of a double click would land on whatever the first has put there, unless the button stays as it is.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button:not(.repeats)")) (event.stopPropagation(), event.preventDefault());
}, true);
on("reopen", "click", () => (change({ action: "reopen" }), enqueue("", refreshList)));
for (const action of ["undo", "redo"]) on(action, "click", () => change({ action }));

async function pollForChanges() {
  const picture = view?.picture ?? "";
  const revisions = pendingActions || document.hidden ? null : await get("project/revisions", { picture }).catch(() => null);
  const [pictureRevision, projectChecksum] = revisions ?? [];
  if (revisions && !pendingActions && projectChecksum !== lastChecksum) {
    lastChecksum = projectChecksum;
    await enqueue("", async () => {
      await refreshList();
      if (view?.picture === picture && view.revision !== pictureRevision) await refreshView();
    });
  }
  setTimeout(pollForChanges, POLL_MS);
}

saveChoices({});
enqueue("Loading…", async () => {
  const earlier = await importEarlierWork(), error = byId("error").textContent;
  await refreshList();
  if (earlier ?? pictureInAddress()) navigate(() => earlier ?? pictureInAddress(), { fromHistory: !earlier });
  showError(error);  // Starting an action clears the error, but one about the earlier work still applies.
}).then(pollForChanges);
