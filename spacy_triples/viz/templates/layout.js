// Places nodes, each with a `width`, so that linked ones are near and no two labels overlap.
const LINK_LENGTH = 115, ROW_HEIGHT = 46, ROUNDS = 250;

function componentsOf(nodes, links) {
  const neighbours = new Map(nodes.map((node) => [node, []]));
  for (const [a, b] of links) neighbours.get(a).push(b), neighbours.get(b).push(a);
  const seen = new Set();
  return nodes.flatMap((node) => {
    if (seen.has(node)) return [];
    const members = new Set([node]);
    for (const member of members) seen.add(member), neighbours.get(member).forEach((other) => members.add(other));
    return [[...members]];
  });
}

function relax(nodes, links) {
  nodes.forEach((node, at) => {
    node.x = 60 * Math.sqrt(at) * Math.cos(at * 2.4);
    node.y = 40 * Math.sqrt(at) * Math.sin(at * 2.4);
  });
  const move = (a, b, x, y) => ((a.x += x), (a.y += y), (b.x -= x), (b.y -= y));
  for (let round = 0; round < ROUNDS + 30; round++) {
    const heat = Math.max(1 - round / ROUNDS, 0);
    for (const [a, b] of links) {
      const x = b.x - a.x, y = b.y - a.y, length = Math.hypot(x, y) || 1;
      // A level link must leave room for its label between those of its nodes.
      const wanted = LINK_LENGTH + (Math.abs(x) / length) * (a.width + b.width) / 2;
      const pull = 0.2 * heat * (1 - wanted / length);
      move(a, b, x * pull, y * pull);
    }
    for (let i = 0; i < nodes.length; i++) {
      for (let j = 0; j < i; j++) {
        const a = nodes[i], b = nodes[j], x = a.x - b.x || 0.1, y = a.y - b.y || 0.1;
        const push = (heat * (200 + 2000 * heat * heat)) / (x * x + y * y + 400);
        const overlaps = round > ROUNDS / 2 && Math.abs(x) < (a.width + b.width) / 2 && Math.abs(y) < ROW_HEIGHT;
        move(a, b, x * push, y * push * 0.6 + (overlaps ? (Math.sign(y) * ROW_HEIGHT - y) / 2 : 0));
      }
    }
  }
}

// Lays each connected part out alone, and then fills rows with them. Returns the whole size.
function layOut(nodes, links, aspect) {
  const boxes = componentsOf(nodes, links).map((members) => {
    const inside = new Set(members);
    relax(members, links.filter(([a, b]) => a !== b && inside.has(a)));
    const left = Math.min(...members.map((node) => node.x - node.width / 2));
    const top = Math.min(...members.map((node) => node.y)) - 45;
    const width = Math.max(...members.map((node) => node.x + node.width / 2)) - left + 20;
    return { members, left, top, width, height: Math.max(...members.map((node) => node.y)) - top + 35 };
  });
  boxes.sort((a, b) => b.height - a.height);
  const area = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
  const limit = Math.max(Math.sqrt(area * aspect) * 1.1, ...boxes.map((box) => box.width));
  let x = 0, y = 0, width = 0, height = 0;
  for (const box of boxes) {
    if (x + box.width > limit) (x = 0), (y = height);
    for (const node of box.members) (node.x += x - box.left), (node.y += y - box.top);
    x += box.width;
    width = Math.max(width, x);
    height = Math.max(height, y + box.height);
  }
  return { width, height };
}
