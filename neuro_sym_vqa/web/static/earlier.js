// Imports into the project the work that an earlier release kept in the browser's storage, in version 1 of that format.
// Work that cannot be imported stays in the browser.

const EARLIER = "nsvqa-workbench";

function earlierFiles(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(EARLIER);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite"), request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onerror = () => reject(transaction.error);
    };
  });
}

async function importEarlierWork() {
  const kept = JSON.parse(localStorage.getItem(EARLIER)), left = [];
  if (!kept) return null;
  for (const [picture, work] of Object.entries(kept.works)) {
    try {
      const file = await earlierFiles((store) => store.get(picture));
      if (file) await upload(file, work.name);
      if (work.edits.length || work.questions.length) await post(`project/earlier?author=${author}`, { picture, ...work });
      delete kept.works[picture];
      localStorage.setItem(EARLIER, JSON.stringify({ works: kept.works }));
      await earlierFiles((store) => store.delete(picture));
      if (picture === kept.picture && work.reasoners) saveChoices({ reasoners: work.reasoners });
    } catch (error) {
      left.push(error.status === 404 ? `${work.name} is not among this server's pictures.` : error.message);
    }
  }
  if (!left.length) localStorage.removeItem(EARLIER);
  else showError(`This browser still holds earlier work on ${left.length} picture(s). Start the server with the --data and --detector of that time, and reload.\n${left.slice(0, 5).join("\n")}`);
  return kept.picture in kept.works ? null : kept.picture;
}
