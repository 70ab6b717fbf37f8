// Users' text reaches the page only as text nodes, through these two functions.
function html(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const ruler = document.createElement("canvas").getContext("2d");
function widthOf(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

const COLOURS = ["#2563eb", "#15803d", "#b45309", "#7e22ce", "#be123c", "#0e7490", "#4d7c0f", "#a21caf"];
const colours = new Map([["", "#66707f"]]);
function colourOf(type) {
  if (!colours.has(type)) colours.set(type, COLOURS[(colours.size - 1) % COLOURS.length]);
  return colours.get(type);
}

function shorten(text, most) {
  const characters = [...text];
  if (characters.length <= most) return text;
  const start = characters.slice(0, most / 2).join(""), end = characters.slice(-most / 2).join("");
  return `${start.replace(/(?<=\S) \S{0,9}$/, "")} … ${end.replace(/^\S{0,9} (?=\S)/, "")}`;
}

function arrowhead(x, y, angle) {
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  return svg("path", { class: "head", d: "M0 0L-8 4L-8 -4Z", transform });
}
