// The list of pictures with its search and filters, uploading pictures, and downloading the export.

const SEARCHING = "Searching… The first search reads every picture that is not yet indexed, and the terminal shows how far it is.";
const STATES = { new: "untouched", draft: "begun", done: "done" }, PAGE = 24;
let listing = null, offset = null, shows = "";

async function refreshList() {
  const query = { shows, search: byId("search").value, state: byId("state").value, ...(opened && { around: opened }), ...(offset !== null && { offset }) };
  listing = await get("project", query);
  const { counts, total, pictures } = listing, left = counts.new + counts.draft;
  byId("progress").textContent = `${counts.done.toLocaleString("en")} done, ${left.toLocaleString("en")} left`;
  byId("folder").textContent = `Your work is kept in ${listing.folder}.`;
  byId("limit").textContent = `up to ${listing.upload_limit / 1e6} MB`;
  byId("found").textContent = total ? `${listing.offset + 1} to ${listing.offset + pictures.length} of ${total}` : "No picture matches.";
  Object.assign(byId("read-as"), { textContent: `Read as: ${listing.read_as}.${listing.note && ` Note: ${listing.note}.`}`, hidden: !listing.read_as });
  patch(byId("search-program"), [listing.program && drawProgram(listing.program, "shows")]);
  const enabled = { save: counts.done, earlier: listing.offset, later: listing.offset + PAGE < total, previous: listing.previous, next: listing.next };
  for (const [id, usable] of Object.entries(enabled)) byId(id).disabled = !usable;
  patch(byId("pictures"), pictures.map(({ picture, name, state }) =>
    make("button", { id: `open-${picture}`, title: name, "aria-pressed": String(picture === opened), onclick: () => navigate(() => picture) },
      make("img", { src: pictureUrl(picture, 200), alt: name, loading: "lazy" }), state !== "new" && make("span", { class: `state ${state}` }, STATES[state]))));
}

async function upload(file, name = file.name) {
  return (await (await send(`pictures?${new URLSearchParams({ name })}`, { method: "POST", body: file })).json()).picture;
}

function uploadAndOpen(files) {
  if (files.length) navigate(async () => {
    const taken = [], refused = [];
    for (const file of files) {
      if (file.size > listing.upload_limit) refused.push(`${file.name} is over the limit of ${listing.upload_limit / 1e6} MB. Scale it down.`);
      else await upload(file).then((picture) => taken.push(picture), (error) => refused.push(`${file.name}: ${error.message}`));
    }
    showError(refused.join("\n"));
    return taken.at(-1);
  });
}

function downloadExport() {
  enqueue("Exporting…", async () => {
    const response = await send("project/dataset"), { count, first } = JSON.parse(response.headers.get("Left-Out"));
    make("a", { href: URL.createObjectURL(await response.blob()), download: "corrected.zip" }).click();
    if (count) showError([`The export leaves out ${count} answer(s) that the scenes contradict. Correct the scene or the answer.`, ...first].join("\n"));
  });
}

const relist = (start) => enqueue("Listing…", () => ((offset = start()), refreshList()));
on("search", "input", () => relist(() => 0));
on("shows", "change", ({ target }) => enqueue(SEARCHING, async () => {
  await get("project", { shows: target.value });  // A query that is not understood throws here, and leaves the list as it is.
  [shows, offset] = [target.value, 0];
  await refreshList();
}));
on("shows", "input", ({ target }) => target.value || relist(() => ((shows = ""), 0)));
on("state", "change", () => relist(() => 0));
on("earlier", "click", () => relist(() => Math.max(0, listing.offset - PAGE)));
on("later", "click", () => relist(() => listing.offset + PAGE));
on("save", "click", downloadExport);
on("choose", "click", () => byId("file").click());
on("file", "change", ({ target }) => { uploadAndOpen([...target.files]); target.value = ""; });
on(document, "paste", (event) => uploadAndOpen([...event.clipboardData.files]));
for (const kind of ["dragover", "dragleave", "drop"]) on(document, kind, (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", kind === "dragover");
  if (kind === "drop") uploadAndOpen([...event.dataTransfer.files]);
});
