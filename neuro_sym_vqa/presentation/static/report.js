// The report's gallery of failures: it filters and draws the cards that gallery.py and cards.py describe.
// The filters are kept in the URL's fragment, so that links, Back and reloading agree with what is shown.

const { sides, pictures, cards, groups } = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const gallery = document.getElementById("gallery");
const moreButton = document.getElementById("more");

const PAGE_SIZE = 18;
const FILTER_NAMES = ["side", "cause", "type", "group", "outcome", "search"];

let matchingCards = [];

for (const card of cards) {
  const answers = card.sides.map((side) => side.answer);
  card.searchText = [card.text, card.id, pictures[card.picture].name, card.expected, ...answers].join(" ").toLowerCase();
}

const isError = (side) => side.outcome === "wrong" || side.outcome === "unanswered";

// The choices of the outcome filter that are not simply the name of an outcome. "" is "any".
const OUTCOME_FILTERS = {
  "": (side) => side.outcome !== "right" || side.lucky || side.contradiction,
  error: isError,
  lucky: (side) => side.lucky,
  contradiction: (side) => side.contradiction,
  differ: (side, card) => card.differs && side.outcome !== "right",
};

// Returns whether a card passes the filters. The side, the cause and the outcome must all fit one side's answer.
function matchesFilters(card, filters) {
  const hasOutcome = OUTCOME_FILTERS[filters.outcome] ?? ((side) => side.outcome === filters.outcome);
  const sideMatches = (side, index) =>
    (!filters.side || index === Number(filters.side))
    && (!filters.cause || side.cause === filters.cause)
    && hasOutcome(side, card);
  const searchWords = filters.search.toLowerCase().split(/\s+/);
  return card.sides.some(sideMatches)
    && (!filters.type || card.types.includes(filters.type))
    && searchWords.every((word) => card.searchText.includes(word));
}

// Returns the tick, cross or credit that follows an answer.
function outcomeLabel(side) {
  if (side.outcome === "partly_right") {
    return side.best ? ` ✓ credit ${side.credit}, as for the expected answer` : ` partly right, credit ${side.credit}`;
  }
  if (isError(side)) return " ✗";
  return side.lucky ? " ✓ only by luck" : " ✓";
}

// Draws the question and the probes that contradict it side by side, each with its reply.
function drawContradiction(exchanges) {
  const columns = exchanges.map(([question, reply]) =>
    make("div", {}, make("p", {}, question), make("p", {}, make("b", {}, reply))));
  return [make("p", {}, make("span", { class: "cause" }, "contradicts itself")), make("div", { class: "pair" }, columns)];
}

function drawFaults(faults, getCard) {
  const items = faults.map(([description, , numbers]) => {
    const objectNumbers = numbers.length > 0 && make("b", {}, `${numbers.join(" and ")}: `);
    return make("li", pointsAt(getCard, numbers), objectNumbers, description);
  });
  return make("ul", { class: "faults" }, items);
}

function drawProgram(side, getCard) {
  return make("details", {},
    make("summary", {}, side.borrowed ? "The question's program on this scene" : "Program and steps"),
    make("code", { class: "program" }, side.program),
    drawSteps(side.steps, getCard));
}

// Draws one side's answer. `getCard` returns the card's element, in which objects are highlighted.
function drawSide(side, index, getCard) {
  return make("div", { class: `side ${side.outcome}` },
    make("p", {}, `${sides[index]}: `, make("b", {}, side.answer ?? "no answer"), outcomeLabel(side)),
    side.copies && make("p", {}, side.copies),
    side.remarks && make("p", { class: "muted" }, side.remarks),
    side.counterexamples && make("p", pointsAt(getCard, side.counterexamples),
      "Counterexamples: ", make("b", {}, side.counterexamples.join(", "))),
    side.cause && make("p", {}, make("span", { class: "cause" }, side.cause), ` ${side.detail ?? ""}`),
    side.dropped && make("p", {}, "It is the answer without the step ", make("code", {}, side.dropped), "."),
    side.faults && drawFaults(side.faults, getCard),
    side.contradiction && drawContradiction(side.contradiction),
    side.steps && drawProgram(side, getCard));
}

// Returns the picture's layers of boxes for one card. The objects of the selected side's faults are marked,
// and a faint object is kept only if a step or a fault refers to it.
function layersFor(card) {
  const selectedSide = form.elements.side.value;
  const selectedSides = selectedSide ? [card.sides[Number(selectedSide)]] : card.sides;
  const faults = selectedSides.flatMap((side) => side.faults ?? []);
  // A fault that names no scene is marked in both the true and the detected layers.
  const isMarked = (kind, number) =>
    faults.some(([, scene, numbers]) => (scene ?? kind) === kind && numbers.includes(number));
  const stepsAndFaults = card.sides.flatMap((side) => [...side.steps ?? [], ...side.faults ?? []]);
  const referredTo = new Set(stepsAndFaults.flatMap(([, , numbers]) => numbers));
  return pictures[card.picture].layers.map((layer) => {
    const objects = layer.objects
      .filter((object) => !object.faint || referredTo.has(object.number))
      .map((object) => ({ ...object, marked: isMarked(layer.kind, object.number) }));
    return { ...layer, objects };
  });
}

function drawCard(card) {
  const picture = pictures[card.picture];
  const layers = layersFor(card);
  const scene = drawScene({ ...picture, layers });
  const hasBoxes = layers.some((layer) => layer.objects.length);
  const caption = [picture.name, card.more, `question ${card.id}`, ...card.types, !picture.url && picture.why.toLowerCase()];
  const element = make("article", { class: "card" }, picture.url && scene, make("div", { class: "body" },
    make("p", { class: "muted" }, caption.filter(Boolean).join(" · ")),
    make("h3", {}, card.text),
    card.options && make("p", {}, card.options),
    make("p", {}, "Expected: ", make("b", {}, card.expected)),
    card.references && make("p", { class: "muted" }, card.references),
    // Without its picture a card is only text, and any boxes are folded away.
    !picture.url && hasBoxes && make("details", {}, make("summary", {}, "Boxes"), scene),
    card.sides.map((side, index) => drawSide(side, index, () => element))));
  return element;
}

function showNextPage() {
  const start = gallery.children.length;
  gallery.append(...matchingCards.slice(start, start + PAGE_SIZE).map(drawCard));
  moreButton.hidden = gallery.children.length === matchingCards.length;
}

function readFilters() {
  return Object.fromEntries(FILTER_NAMES.map((name) => [name, form.elements[name].value]));
}

// Redraws the gallery for the form's filters.
// `linkedCount` is the number of cases behind the link that was followed. A file at its size limit may hold fewer.
function applyFilters(linkedCount = 0) {
  const filters = readFilters();
  const candidates = filters.group ? groups[filters.group].toSorted((a, b) => a - b).map((index) => cards[index]) : cards;
  matchingCards = candidates.filter((card) => matchesFilters(card, filters));
  for (const kind of ["true", "detected"]) gallery.classList.toggle(`no-${kind}`, !form.elements[kind].checked);
  const format = (count) => count.toLocaleString("en");
  document.getElementById("shown").textContent = linkedCount > matchingCards.length
    ? `${format(matchingCards.length)} of these ${format(linkedCount)} cases are in this file`
    : `${format(matchingCards.length)} of ${format(cards.length)} match`;
  gallery.replaceChildren();
  showNextPage();
}

// Sets the filters from a fragment such as "#failures?side=1". A link to a section, such as "#scores", keeps them.
function applyFiltersFromUrl(event) {
  const [section, query] = location.hash.split("?");
  const parameters = new URLSearchParams(query);
  const hasQuery = query !== undefined;
  if (hasQuery || section === "") {
    for (const name of FILTER_NAMES) form.elements[name].value = parameters.get(name) ?? "";
  }
  applyFilters(Number(parameters.get("cases")));
  if (hasQuery && event.type !== "pageshow") document.getElementById("failures").scrollIntoView();
}

form.addEventListener("input", () => {
  applyFilters();
  const activeFilters = Object.entries(readFilters()).filter(([, value]) => value);
  history.replaceState(null, "", `#failures?${new URLSearchParams(activeFilters)}`);
});
// A card's picture sticks to the top of the window, below the filters, so the style sheet needs their height.
new ResizeObserver(() => gallery.style.setProperty("--filters", `${form.offsetHeight}px`)).observe(form);
form.addEventListener("submit", (event) => event.preventDefault());
// A link to the URL that is already open changes nothing, so the browser sends no hashchange for it.
addEventListener("click", (event) => {
  if (event.target.closest("td a")?.hash === location.hash) applyFiltersFromUrl(event);
});
moreButton.addEventListener("click", showNextPage);
for (const type of ["pageshow", "hashchange"]) addEventListener(type, applyFiltersFromUrl);
