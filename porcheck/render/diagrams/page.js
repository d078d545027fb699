"use strict";
const panels = new Map(Object.entries(JSON.parse(document.getElementById("panels").textContent)));
const [panel, search, matches] = ["panel", "search", "matches"].map((id) => document.getElementById(id));
const shapes = new Map();
const MOST_ZOOM = 2, LEAST_ZOOM = 1.1;

function element(tag, text, className) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

function link(key) {
  const made = element("a", panels.get(key).title);
  made.href = "#" + encodeURIComponent(key);
  return made;
}

function entry({ text, code, details, links }) {
  const made = element("div", "", "entry");
  if (text) made.append(element("div", text));
  if (code) made.append(element("pre", code));
  if (details.length) made.appendChild(element("ul", "")).append(...details.map((line) => element("li", line)));
  made.append(...links.filter((key) => panels.has(key)).map(link));
  return made;
}

function show(key) {
  const chosen = panels.get(key);
  if (!chosen) return;
  panel.replaceChildren(element("h2", chosen.title));
  for (const [heading, entries] of chosen.sections) {
    panel.append(element("h3", heading), ...(entries.length ? entries.map(entry) : [element("div", "None.", "none")]));
  }
  for (const [name, shape] of shapes) shape.classList.toggle("chosen", name === chosen.shape);
  shapes.get(chosen.shape)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The address holds the choice, so that Back works and a view can be linked to.
function choose(key) {
  location.hash = encodeURIComponent(key);
  show(key);
}

function showAddressed() {
  show([...panels.keys()].find((key) => "#" + encodeURIComponent(key) === location.hash));
}

function matching() {
  const words = search.value.trim().toLowerCase();
  const rank = (key) => panels.get(key).title.toLowerCase().split("(")[0] !== words;
  const keys = [...panels.keys()].filter((key) => words && panels.get(key).title.toLowerCase().includes(words));
  return keys.sort((a, b) => rank(a) - rank(b));
}

function filter() {
  const keys = matching(), searching = search.value.trim() !== "";
  const lit = new Set(keys.map((key) => panels.get(key).shape));
  matches.replaceChildren(...(searching && !keys.length ? ["Nothing has that name."] : keys.map(link)));
  for (const [name, shape] of shapes) shape.classList.toggle("faded", searching && !lit.has(name));
}

function fit() {
  const picture = document.querySelector("main svg"), room = picture.parentElement, size = picture.viewBox.baseVal;
  const zoom = Math.min(MOST_ZOOM, (room.clientWidth - 40) / size.width, (window.innerHeight - 40) / size.height);
  picture.style.width = size.width * Math.max(zoom, LEAST_ZOOM) + "px";
}

for (const shape of document.querySelectorAll("g.node, g.edge")) {
  const key = `${shape.classList[0]}:${shape.dataset.name}`, line = shape.querySelector("path");
  shapes.set(key, shape);
  // A thin line is hard to hit, so a wide clear one lies under it.
  if (line) shape.insertBefore(line.cloneNode(), line).classList.add("reach");
  shape.setAttribute("tabindex", "0");
  shape.setAttribute("role", "button");
  shape.addEventListener("click", () => choose(key));
  shape.addEventListener("keydown", (event) => event.key === "Enter" && choose(key));
}
search.addEventListener("input", filter);
search.addEventListener("keydown", (event) => event.key === "Enter" && matching().length && choose(matching()[0]));
window.addEventListener("hashchange", showAddressed);
window.addEventListener("resize", fit);
fit();
showAddressed();
