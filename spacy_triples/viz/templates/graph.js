// The merged graph, and beside it the list of its facts with their evidence.
const network = document.getElementById("network"), details = document.getElementById("details");
const SMALLEST_SCALE = 0.75;

function drawEdge(edge, from, to, bend) {
  const x = to.x - from.x, y = to.y - from.y, length = Math.hypot(x, y) || 1;
  const control = { x: (from.x + to.x) / 2 - (y / length) * bend, y: (from.y + to.y) / 2 + (x / length) * bend };
  if (from === to) control.y -= 70 + Math.abs(bend);
  const angle = Math.atan2(to.y - control.y, to.x - control.x);
  const tip = { x: to.x - 9 * Math.cos(angle), y: to.y - 9 * Math.sin(angle) };
  const d = `M${from.x} ${from.y}Q${control.x} ${control.y} ${tip.x} ${tip.y}`;
  // The labels of parallel edges stand apart, however the edges run.
  const offset = control.y - (from.y + to.y) / 2, lift = Math.sign(offset || control.x - (from.x + to.x) / 2);
  const middle = { x: (from.x + to.x) / 4 + control.x / 2, y: (from.y + to.y) / 2 + 4 + (lift * Math.abs(bend)) / 3 };
  return svg(
    "g", { class: "edge" },
    svg("path", { class: "reach", d }), svg("path", { class: "line", d }), arrowhead(tip.x, tip.y, angle),
    svg("text", { class: "label", ...middle, "font-size": 12 }, shorten(edge.relation, 30)),
  );
}

function drawGraph(allNodes, edges, onNode) {
  const places = new Map([...new Set(edges.flatMap((edge) => [edge.subject, edge.object]))].map((at) => {
    const label = shorten(allNodes[at].name, 30);
    return [at, { ...allNodes[at], label, width: widthOf(label, 14) * 1.15 + 16 }];
  }));
  const ends = (edge) => [places.get(edge.subject), places.get(edge.object)];
  const frame = network.getBoundingClientRect();
  const size = layOut([...places.values()], edges.map(ends), frame.width / (frame.height || 1));
  const scale = Math.max(Math.min(frame.width / (size.width + 40), frame.height / size.height, 1.3), SMALLEST_SCALE);
  const width = frame.width / scale, height = frame.height / scale;
  network.setAttribute("viewBox", `${Math.min((size.width - width) / 2, -20)} ${Math.min((size.height - height) / 2, 0)} ${width} ${height}`);
  network.replaceChildren();
  details.replaceChildren();
  for (const parallel of Map.groupBy(edges, (edge) => [edge.subject, edge.object].sort().join()).values()) {
    parallel.forEach((edge, at) => {
      const bend = (at - (parallel.length - 1) / 2) * 70 * (edge.subject < edge.object ? 1 : -1);
      edge.shape = network.appendChild(drawEdge(edge, ...ends(edge), bend));
    });
  }
  for (const edge of edges) {
    const [subject, object] = ends(edge);
    const figures = html("small", ` ${edge.count}×, ${edge.score.toFixed(2)}`);
    const row = details.appendChild(html("button", html("b", subject.name), ` ${edge.relation} `, html("b", object.name), figures));
    row.onclick = edge.shape.onclick = () => showEvidence(edge, row);
    row.addEventListener("click", () => bringIntoView(subject, object));
  }
  for (const node of places.values()) {
    const shape = svg(
      "g", { class: "node" },
      svg("circle", { cx: node.x, cy: node.y, r: 7, fill: colourOf(node.type) }),
      svg("text", { class: "label", x: node.x, y: node.y - 13, "font-size": 14 }, node.label),
      svg("title", {}, [node.name, node.type, ...node.aliases].filter(Boolean).join("\n")),
    );
    network.appendChild(shape).onclick = () => onNode(node);
  }
}

function bringIntoView(a, b) {
  const box = network.viewBox.baseVal;
  const isInside = ({ x, y }) => box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height;
  if (isInside(a) && isInside(b)) return;
  box.x = (a.x + b.x - box.width) / 2;
  box.y = (a.y + b.y - box.height) / 2;
}

function showEvidence(edge, row) {
  document.querySelectorAll(".chosen").forEach((element) => element.classList.remove("chosen"));
  details.querySelector("div")?.remove();
  for (const element of [row, edge.shape]) element.classList.add("chosen");
  const quotes = edge.evidence.map(([source, sentence, score]) =>
    html("blockquote", sentence, html("small", `${source}, score ${score.toFixed(2)}`)));
  const more = edge.count - quotes.length;
  row.after(html("div", ...quotes, html("small", more ? `and ${more.toLocaleString("en")} more` : "")));
  row.scrollIntoView({ block: "nearest" });
}

network.addEventListener("wheel", (event) => {
  event.preventDefault();
  const box = network.viewBox.baseVal, factor = Math.exp(event.deltaY / 500);
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(network.getScreenCTM().inverse());
  const corner = `${at.x + (box.x - at.x) * factor} ${at.y + (box.y - at.y) * factor}`;
  network.setAttribute("viewBox", `${corner} ${box.width * factor} ${box.height * factor}`);
});
network.addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  const box = network.viewBox.baseVal, scale = network.getScreenCTM().a;
  box.x -= event.movementX / scale;
  box.y -= event.movementY / scale;
});
