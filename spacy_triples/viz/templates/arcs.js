// A sentence on one line, with a bar under each argument and a labelled arc for each triple.
const WORD_SIZE = 17, LABEL_SIZE = 12, ARC_STEP = 21, BAR_STEP = 20, LONGEST_STRETCH = 40;

// Gives each item the lowest level at which its stretch is free, narrowest first.
function stack(items) {
  const levels = [];
  for (const item of items.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    const isFree = (level) => level.every((other) => other.right < item.left || item.right < other.left);
    item.level = levels.findIndex(isFree);
    if (item.level < 0) item.level = levels.push([]) - 1;
    levels[item.level].push(item);
  }
  return levels.length;
}

// Cuts the text at every edge of a span, and shortens the long stretches.
function placeText(text, spans) {
  const characters = [...text];
  const edges = new Set([0, characters.length, ...spans.flatMap(([start, end]) => [start, end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  const xs = new Map([[0, 0]]);
  const pieces = cuts.slice(1).map((end, at) => {
    const words = shorten(characters.slice(cuts[at], end).join("").replace(/\s+/g, " "), LONGEST_STRETCH);
    const x = xs.get(cuts[at]);
    xs.set(end, x + widthOf(words, WORD_SIZE));
    return { words, x };
  });
  return { pieces, xs, width: xs.get(characters.length) };
}

// Where a span's arcs may land: beside the spans inside it, if there is room.
function ownStretch(bar, bars) {
  const inner = bars.filter((other) => other !== bar && bar.left <= other.left && other.stop <= bar.stop);
  const sides = [[bar.left, Math.min(bar.stop, ...inner.map(({ left }) => left))], [Math.max(bar.left, ...inner.map(({ stop }) => stop)), bar.stop]];
  return sides.find(([left, stop]) => stop - left > WORD_SIZE) ?? [bar.left, bar.stop];
}

function drawPassage(passage, triples) {
  const used = [...new Set(triples.flatMap(([subject, , object]) => [subject, object]))];
  const { pieces, xs, width } = placeText(passage.text, used.map((at) => passage.spans[at]));
  const bars = new Map(used.map((at) => {
    const [start, end, type] = passage.spans[at];
    const left = xs.get(start) + 1, stop = xs.get(end) - 1;
    return [at, { left, stop, type, right: Math.max(stop, left + widthOf(type, 10)), feet: [] }];
  }));
  const arcs = triples.map(([subject, relation, object, score]) => {
    const arc = { label: shorten(relation, LONGEST_STRETCH), title: `${relation}, score ${score.toFixed(2)}`, ends: [] };
    for (const [side, [own, other]] of [[subject, object], [object, subject]].entries()) {
      const [here, there] = [own, other].map((at) => bars.get(at).left + bars.get(at).stop);
      // Arcs that leave to the left come first, and the longer ones stand further in.
      bars.get(own).feet.push({ arc, side, order: 1 / (there - here || 1) });
    }
    return arc;
  });
  for (const bar of bars.values()) {
    const [left, stop] = ownStretch(bar, [...bars.values()]), { feet } = bar;
    feet.sort((a, b) => a.order - b.order);
    feet.forEach(({ arc, side }, at) => (arc.ends[side] = left + ((stop - left) * (at + 1)) / (feet.length + 1)));
  }
  for (const arc of arcs) {
    arc.middle = (arc.ends[0] + arc.ends[1]) / 2;
    const reach = Math.max(Math.abs(arc.ends[0] - arc.middle), widthOf(arc.label, LABEL_SIZE) / 2 + 4);
    Object.assign(arc, { left: arc.middle - reach, right: arc.middle + reach });
  }
  const base = stack(arcs) * ARC_STEP + 16, height = base + 26 + stack([...bars.values()]) * BAR_STEP;
  const left = Math.min(0, ...arcs.map((arc) => arc.left)) - 2;
  const total = Math.max(width, ...[...arcs, ...bars.values()].map((item) => item.right)) - left + 4;
  const top = (arc) => base - (arc.level + 1) * ARC_STEP;
  const figure = svg(
    "svg",
    { width: total, height, viewBox: `${left} 0 ${total} ${height}`, role: "img", "aria-label": passage.text },
    ...pieces.map(({ words, x }) => svg("text", { x, y: base + 18, "font-size": WORD_SIZE }, words)),
    ...[...bars.values()].flatMap(({ left: x, stop, type, level }) => [
      svg("rect", { x, y: base + 24 + level * BAR_STEP, width: Math.max(stop - x, 2), height: 3, fill: colourOf(type) }),
      svg("text", { x, y: base + 38 + level * BAR_STEP, "font-size": 10, fill: colourOf(type) }, type),
    ]),
    ...arcs.flatMap((arc) => [
      svg("path", { class: "line", d: `M${arc.ends[0]} ${base}V${top(arc)}H${arc.ends[1]}V${base - 4}` }),
      arrowhead(arc.ends[1], base, Math.PI / 2),
    ]),
    ...arcs.map((arc) =>
      svg("text", { class: "label", x: arc.middle, y: top(arc) - 4, "font-size": LABEL_SIZE }, arc.label, svg("title", {}, arc.title))),
  );
  const isShortened = pieces.map(({ words }) => words).join("").includes(" … ");
  const caption = html("small", isShortened ? `${passage.document}: ${passage.text}` : passage.document);
  return Object.assign(html("section", figure, caption), { className: "passage" });
}
