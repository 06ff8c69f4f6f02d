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

function move(places) {
  return element("b", places > 0 ? "rose" : "fell", ` ${places > 0 ? "▲" : "▼"}${Math.abs(places).toLocaleString("en")}`)
}

function card(item, click) {
  const [sign, verb] = ACTIONS[item.action] ?? []
  const node = element(
    verb ? "button" : "div",
    `card ${item.look}${item.chosen ? " chosen" : ""}`,
    element(
      "span",
      "tile",
      face(item),
      item.corner && element("span", "corner", item.corner, Boolean(item.move) && move(item.move)),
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
  if (verb) node.onclick = (event) => click(event, item)
  if (!item.why) return node
  const why = element("button", "why", "?")
  why.title = "Why does it rank where it does?"
  why.setAttribute("aria-label", `Why ${item.title}?`)
  why.onclick = (event) => click(event, { ...item, action: "why" })
  return element("div", "slot", node, why)
}

function buttons(list, click) {
  const nodes = list.map((one) => Object.assign(element("button", "", one.text), { onclick: (event) => click(event, one) }))
  return element("span", "buttons", ...nodes)
}
