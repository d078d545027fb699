// The panel, the search and the address. The overview's key is empty.
const byId = (id) => document.getElementById(id);
const panels = new Map(Object.entries(JSON.parse(byId("panels").textContent)));
const [panel, search, matches, count] = ["panel", "search", "matches", "count"].map(byId);
const pageTitle = document.title;
// On a phone, the legend would take a third of the map's room.
if (matchMedia("(max-width: 30rem)").matches) byId("legend")?.removeAttribute("open");
const map = new HardnessMap(byId("map"), byId("outline").content.querySelector("svg"), chooseShape);
let shown;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function link(text, key) {
  if (!panels.has(key)) return text;
  const made = element("a", "", text);
  made.href = "#" + encodeURIComponent(key);
  made.dataset.key = key;
  return made;
}

// What stands between backticks is code.
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? element("code", "", part) : part));
}

function paragraphs(text, className = "") {
  return text ? text.split("\n\n").map((part) => element("p", className, ...prose(part))) : [];
}

function pieces(line) {
  return line.flatMap((piece) => (Array.isArray(piece) ? link(...piece) : prose(piece)));
}

function entry({ line = [], about, details, code }) {
  const made = element("div", "entry", element("div", "", ...pieces(line)), ...paragraphs(about));
  if (details) made.append(element("ul", "", ...details.map((detail) => element("li", "", ...pieces(detail)))));
  if (code) made.append(element("pre", "", code));
  return made;
}

function section({ heading, note, entries }) {
  const body = entries.length ? entries.map(entry) : [element("div", "none", "None.")];
  return element("section", "", element("h3", "", heading), ...paragraphs(note, "note"), ...body);
}

function show(key) {
  const { title, kind = "", about, shape, sections } = panels.get(key), heading = element("h2", "", title);
  heading.tabIndex = -1;
  shown = key;
  endSearch();
  panel.replaceChildren(heading, element("div", "kind", kind), ...paragraphs(about), ...sections.map(section));
  panel.scrollTop = 0;
  document.title = key ? `${title} – ${pageTitle}` : pageTitle;
  map.mark("chosen", (name) => name === shape);
}

// After a choice that was not made by pointing at the map, both the map and the focus come along.
function follow() {
  if (shown) map.reveal(panels.get(shown).shape);
  else map.fit();
  panel.firstChild.focus({ preventScroll: true });
}

// The address holds the choice, so that Back works and a view can be linked to.
function choose(key) {
  if (key !== shown) location.hash = encodeURIComponent(key);
  show(key);
}

function chooseShape(shape, word, byPointer) {
  if (!shape) return endSearch();
  choose(panels.get(`node:${word}`)?.shape === shape ? `node:${word}` : shape);
  if (!byPointer) follow();
}

function addressed() {
  const spellings = (key) => [encodeURIComponent(key), encodeURI(key)];
  return [...panels.keys()].find((key) => spellings(key).includes(location.hash.slice(1))) ?? "";
}

// Without case, accents or hyphens, so that "few shot" finds "Few-shot".
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_\p{Pd}]+/gu, " ").trim();
}

// Each word is in the name or the description. Names come first, then paradigms, then early mentions.
function matching() {
  const query = plain(search.value), words = query.split(" "), found = [];
  for (const [key, { title, kind, about }] of panels) {
    const name = plain(title.split("(")[0]), text = `${plain(about)} ${name}`;
    if (!key || !words.every((word) => text.includes(word) || text.replaceAll(" ", "").includes(word) && word.length > 5)) continue;
    const isNamed = name.replaceAll(" ", "") === words.join(""), place = ` ${text}`.indexOf(` ${query}`);
    found.push({ key, rank: [!isNamed, kind !== "paradigm", !name.startsWith(query), place < 0, place] });
  }
  const order = (a, b) => a.rank.map((value, n) => value - b.rank[n]).find(Boolean) ?? 0;
  return found.sort(order).map(({ key }) => key);
}

function filter() {
  if (!plain(search.value)) return endSearch();
  const keys = matching(), lit = new Set(keys.map((key) => panels.get(key).shape));
  const results = keys.map((key) => {
    const { title, kind, about } = panels.get(key);
    return element("div", "entry", link(title, key), element("span", "kind", ` ${kind}`), ...paragraphs(about));
  });
  count.textContent = keys.length ? `${keys.length} found.` : "No name or description has these words.";
  matches.replaceChildren(element("p", "note", count.textContent), ...results);
  [matches.hidden, panel.hidden] = [false, true];
  matches.scrollTop = 0;
  map.mark("faded", (key) => !lit.has(key));
  map.mark("found", (key) => lit.has(key));
}

function endSearch() {
  [matches.hidden, panel.hidden, count.textContent] = [true, false, ""];
  for (const className of ["faded", "found"]) map.mark(className, () => false);
}

function moveAmongMatches(event, step) {
  if (event.target === search) filter();
  const stops = [search, ...(matches.hidden ? [] : matches.querySelectorAll("a"))];
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}

for (const kind of ["input", "click"]) search.addEventListener(kind, filter);
document.addEventListener("keydown", (event) => {
  const isSearching = event.target === search || matches.contains(event.target);
  if (event.key === "Escape") {
    if (isSearching) search.focus();
    search.value = "";
    endSearch();
  } else if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (isSearching && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    moveAmongMatches(event, event.key === "ArrowDown" ? 1 : -1);
  } else if (event.target === search && event.key === "Enter" && plain(search.value) && matching().length) {
    choose(matching()[0]);
    follow();
  }
});
document.addEventListener("click", (event) => {
  const key = event.target.closest("a")?.dataset.key;
  if (key === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(key);
  follow();
});
window.addEventListener("hashchange", () => {
  if (addressed() === shown) return;
  show(addressed());
  follow();
});
show(addressed());
map.reveal(panels.get(shown).shape);
