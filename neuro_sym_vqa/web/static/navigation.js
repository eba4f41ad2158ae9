// Opening, finishing and removing pictures. Each picture is an entry in the browser's history, so Back returns to the one before.

const DETECTING = "Finding the objects… The first picture also loads the models, and a first photograph downloads them (1.7 GB).";
let opened = null, navigations = 0, stayedAt = -Infinity;

const addressOf = (picture) => (picture ? `#${encodeURIComponent(picture)}` : location.pathname);
const pictureInAddress = () => decodeURIComponent(location.hash.slice(1));
const isEditingPicture = () => isField(document.activeElement) && document.activeElement.closest("#objects, #answers, #relating, #new");

// `findPicture` is called when its turn comes. It returns the picture to open, or nothing to stay on this one.
function navigate(findPicture, { fromHistory = false, keepsList = false } = {}) {
  if (isField(document.activeElement)) document.activeElement.blur();
  navigations += 1;
  return enqueueBeforeKeys(DETECTING, async () => {
    let hasMoved = false;
    try {
      const picture = await findPicture(), fresh = picture && (await fetchView(picture));
      // Someone who has begun to type about this picture in the meantime is not taken away from it.
      if (!fresh || isEditingPicture()) return false;
      showView(fresh);
      opened = picture;
      offset = null;
      hasMoved = true;
      if (!fromHistory && pictureInAddress() !== picture) history.pushState(null, "", addressOf(picture));
      if (!keepsList) byId("picker").open = false;
      await refreshList();
      if (listing.next) readAhead(listing.next).catch(() => {});  // Opening it will say what is wrong.
    } finally {
      navigations -= 1;
      if (!hasMoved) stayedAt = performance.now();
      if (!hasMoved && fromHistory) history.replaceState(null, "", addressOf(opened));
    }
  });
}

async function readAhead(name) {
  const { picture } = await (await post("project/ahead", requestFor(name))).json();
  new Image().src = pictureUrl(picture, 1200);
}

const openNeighbour = (way) => navigate(() => listing[way], { keepsList: true });

async function closePicture() {
  view = opened = null;
  bench().hidden = true;
  byId("welcome").hidden = false;
  byId("picker").open = true;
  byId("conflicts").replaceChildren();
  await refreshList();
}

// Marks the picture done, and opens the next one, unless the server refuses or making the scene certain has changed an answer.
function markDone() {
  let goesOn = false;
  const picture = view.picture;
  const then = (fresh) => {
    goesOn = view?.picture === picture && !markChangedAnswers(view, fresh);
    if (view?.picture === picture && !goesOn) fresh.notice = "Done. With the scene now certain, an answer has changed: check the objects that it rests on.";
  };
  change({ action: "done", draft: view.draft }, { then }).then(() => firstContradiction()?.scrollIntoView({ block: "nearest" }));
  navigate(async () => (await refreshList(), goesOn && listing.next), { keepsList: true });
}

function removePicture() {
  const { picture, name, state, revision } = view;
  if (!confirm(`Delete ${name} from the project${state === "new" ? "" : ", with all its corrections and questions"}? This cannot be undone.`)) return;
  enqueueBeforeKeys("Removing…", async () => {
    await send(`project/pictures/${picture}?revision=${revision}`, { method: "DELETE" });
    history.replaceState(null, "", addressOf(null));
    await closePicture();
  });
}

on(window, "popstate", () => {
  const picture = pictureInAddress();
  if (picture) return navigate(() => picture, { fromHistory: true });
  document.activeElement.blur();
  enqueueBeforeKeys("Listing…", closePicture);
});
on("previous", "click", () => openNeighbour("previous"));
on("next", "click", () => openNeighbour("next"));
on("done", "click", markDone);
on("remove", "click", removePicture);
