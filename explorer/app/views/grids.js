function percent(share) {
  return `${100 * share}%`
}

function bar({ bar: [from, to], dot }) {
  const span = element("i", dot !== undefined ? "interval" : to < from ? "negative" : "")
  Object.assign(span.style, { left: percent(Math.min(from, to)), width: percent(Math.abs(to - from)) })
  const point = dot !== undefined && element("i", "dot")
  if (point) point.style.left = percent(dot)
  return element("span", "track", span, point)
}

function gridCell(cell, tag, click) {
  const words = (cell.text || cell.note) && element("span", "label", cell.text, cell.note && element("small", "", cell.note))
  const inside = element(
    cell.click ? "button" : "div",
    "inside",
    cell.card && card(cell.card, click),
    words,
    cell.bar && bar(cell),
  )
  if (cell.click) inside.onclick = (event) => click(event, cell.click)
  if (cell.tip) inside.title = cell.tip
  const node = element(tag, cell.look === "words" ? "prose" : (cell.look ?? ""), inside)
  if (cell.shade !== undefined) {
    node.classList.add("shaded", cell.shade < 0 ? "less" : "more")
    node.classList.toggle("deep", Math.abs(cell.shade) >= 0.7)
    node.style.setProperty("--share", Math.abs(cell.shade))
  }
  return node
}

function grid(rows, click) {
  const lines = rows.map((row, at) =>
    element("tr", "", ...row.map((cell, column) => gridCell(cell, at && column ? "td" : "th", click))),
  )
  return element("table", "grid", element("thead", "", lines[0]), element("tbody", "", ...lines.slice(1)))
}
