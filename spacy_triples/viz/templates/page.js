// The controls, and what they leave to be drawn.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const PASSAGES_AT_ONCE = 50, ARCS_PER_FIGURE = 16, MAX_EDGES = 80;
const count = (number) => number.toLocaleString("en");
let view = "text", shown = 0, figures = [];

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const lowest = byId("score").valueAsNumber;
  byId("lowest").value = lowest.toFixed(2);
  return (score, getText) => score >= lowest && words.every((word) => getText().toLowerCase().includes(word));
}

function report(text) {
  byId("status").textContent = text + (data.leftOut ? ` ${count(data.leftOut)} later triples are not in this page.` : "");
}

function showMore() {
  const next = figures.slice(shown, shown + PASSAGES_AT_ONCE);
  byId("passages").append(...next.map(([passage, arcs]) => drawPassage(passage, arcs)));
  shown += next.length;
  byId("more").hidden = shown === figures.length;
  const total = (some) => some.reduce((sum, [, arcs]) => sum + arcs.length, 0);
  report(`Showing ${count(total(figures.slice(0, shown)))} of ${count(total(figures))} triples.`);
}

function updateText(passes) {
  figures = data.passages.flatMap((passage) => {
    const words = (at) => (passage.characters ??= [...passage.text]).slice(...passage.spans[at]).join("");
    const arcs = passage.arcs.filter(([a, relation, b, score]) => passes(score, () => `${words(a)} ${relation} ${words(b)}`));
    return Array.from({ length: Math.ceil(arcs.length / ARCS_PER_FIGURE) }, (_, at) =>
      [passage, arcs.slice(at * ARCS_PER_FIGURE, (at + 1) * ARCS_PER_FIGURE)]);
  });
  shown = 0;
  byId("passages").replaceChildren();
  showMore();
}

function updateGraph(passes) {
  const names = (at) => [data.nodes[at].name, ...data.nodes[at].aliases].join(" ");
  const edges = data.edges.filter((edge) => passes(edge.score, () => `${names(edge.subject)} ${edge.relation} ${names(edge.object)}`));
  drawGraph(data.nodes, edges.slice(0, MAX_EDGES), (node) => {
    byId("search").value = node.name;
    update();
  });
  const advice = edges.length > MAX_EDGES ? ", the most often stated; search to see others" : "";
  report(`Showing ${count(Math.min(edges.length, MAX_EDGES))} of ${count(edges.length)} facts${advice}.${edges.length > 10 ? " Drag to move, scroll to zoom." : ""}`);
}

function update() {
  for (const name of ["text", "graph"]) {
    byId(name).hidden = name !== view;
    byId(`show-${name}`).ariaPressed = name === view;
  }
  (view === "text" ? updateText : updateGraph)(filter());
}

for (const name of ["text", "graph"]) byId(`show-${name}`).onclick = () => ((view = name), update());
byId("search").oninput = byId("score").oninput = update;
byId("more").onclick = showMore;
for (const node of data.nodes) colourOf(node.type);
update();
