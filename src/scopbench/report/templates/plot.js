"use strict";

// Text is only ever added as text nodes, so nothing in a user's names is read as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function ticks(most, whole) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = Math.max([1, 2, 5, 10].find((n) => most / (n * power) <= 6) * power, whole ? 1 : 0);
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, n) => +(n * step).toPrecision(6));
}

// Draws lines of {method, label, points, bold} at the figure's own width, so that text keeps its size.
function plot(figure, lines, x, y) {
  const width = figure.clientWidth || 600;
  const height = Math.min(Math.max(width * 0.6, 260), 400);
  const [left, right, top, bottom] = [50, width - 16, 10, height - 42];
  const across = (value) => left + ((right - left) * value) / x.most;
  const up = (value) => bottom - ((bottom - top) * value) / y.most;
  const text = (words, at) => svg("text", { "text-anchor": "middle", ...at }, words);
  const grid = (d) => svg("path", { d, stroke: "#e4e4e4" });
  const line = ({ method, label, points, bold }) =>
    svg("polyline", {
      points: points.map(([a, b]) => `${across(a)},${up(b)}`).join(" "),
      fill: "none",
      stroke: method.colour,
      "stroke-width": bold ? 3.5 : 1.8,
      "stroke-dasharray": method.dashed ? "6 2" : "none",
    }, svg("title", {}, label));
  // The inner picture hides what lies past the end of an axis.
  const inside = { x: 0, y: 0, width: right + 2, height };
  figure.replaceChildren(
    svg("svg", { width, height, role: "img", "aria-label": `${y.name} against ${x.name}` },
      ...ticks(x.most, x.whole).flatMap((t) => [grid(`M${across(t)} ${top}V${bottom}`), text(t, { x: across(t), y: bottom + 16 })]),
      ...ticks(y.most, y.whole).flatMap((t) => [grid(`M${left} ${up(t)}H${right}`), text(t, { x: left - 6, y: up(t) + 4, "text-anchor": "end" })]),
      text(x.name, { x: (left + right) / 2, y: height - 8 }),
      text(y.name, { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }),
      svg("svg", inside, ...lines.map(line))),
    html("figcaption", { class: "legend" }, ...lines.map(({ method, label }) =>
      html("span", {}, html("i", { style: `color: ${method.colour}; border-top-style: ${method.dashed ? "dashed" : "solid"}` }), label))),
  );
}
