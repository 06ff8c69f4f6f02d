// Users' text enters the page only as text nodes and attribute values, never as HTML.
const ACTIONS = {
  add: ["+", "Add to the bundle"],
  remove: ["×", "Remove from the bundle"],
  open: ["↗", "Show its graph"],
}

function element(tag, className, ...children) {
  const node = document.createElement(tag)
  node.className = className
  node.append(...children.filter(Boolean))
  return node
}

function face(item) {
  if (item.image) return Object.assign(element("img", ""), { src: item.image, alt: "" })
  const kind = item.title === item.id ? "words bare" : "words"
  return element("span", kind, element("b", "", item.title), element("small", "", item.category))
}

function card(item, click) {
  const [sign, verb] = ACTIONS[item.action] ?? []
  const node = element(
    verb ? "button" : "div",
    `card ${item.look}`,
    element(
      "span",
      "tile",
      face(item),
      item.corner && element("span", "corner", item.corner),
      item.look === "hit" && element("span", "tick", "✓"),
      sign && element("span", "action", sign),
    ),
    element("span", "caption", item.image ? item.title : item.title !== item.id && `id ${item.id}`),
  )
  node.dataset.id = item.id
  node.title = [item.title, [item.category, `id ${item.id}`].filter(Boolean).join(" · "), item.detail, verb]
    .filter(Boolean)
    .join("\n")
  node.setAttribute("aria-label", node.title)
  // The second half of a double click would land on whichever photo has moved into this place.
  if (verb) node.onclick = (event) => event.detail < 2 && click({ action: item.action, item: item.item })
  return node
}

function shelf(row, click) {
  const head = element(
    "header",
    "",
    element("h3", "", row.title),
    row.badge && element("span", row.lit ? "badge lit" : "badge", row.badge),
    ...row.notes.map((note) => element("p", "", note)),
  )
  const cards = row.cards.length
    ? element("div", "cards", ...row.cards.map((item) => card(item, click)))
    : element("p", "empty", row.empty)
  return element("section", "", head, cards)
}

function pair(row, click) {
  const arrows = row.arrows.map((arrow, back) =>
    element(
      "div",
      arrow.strong ? "arrow strong" : "arrow",
      element("b", "", back ? `← ${arrow.weight}` : `→ ${arrow.weight}`),
      element("span", "", arrow.lift),
    ),
  )
  return element("section", "", card(row.cards[0], click), element("div", "", ...arrows), card(row.cards[1], click))
}

function matrix({ columns, rows }, click) {
  const head = element(
    "tr",
    "",
    element("th", ""),
    element("th", "whole", "The bundle"),
    ...columns.map((item) => element("th", "", card(item, click))),
  )
  const body = rows.map((row) =>
    element("tr", "", element("th", "name", row.name), ...row.shares.map((share) => {
      const cell = element("td", share >= 0.6 ? "deep" : share < 0.005 ? "slight" : "")
      cell.append(share === null ? "–" : `${Math.round(100 * share)}%`)
      cell.style.setProperty("--share", share ?? 0)
      return cell
    })),
  )
  return element("table", "", head, ...body)
}

const VIEWS = { shelves: shelf, panels: shelf, pairs: pair, matrix }

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#view")
  const click = (what) => setTriggerValue("click", what)
  root.className = data.view
  root.replaceChildren(...data.content.map((part) => VIEWS[data.view](part, click)))
}
