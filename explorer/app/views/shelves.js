function shelf(row, click) {
  const head = element(
    "header",
    "",
    element("h3", "", row.title),
    row.badge && element("span", row.lit ? "badge lit" : "badge", row.badge),
    ...row.notes.filter(Boolean).map((note) => element("p", "", note)),
    row.buttons.length > 0 && buttons(row.buttons, click),
  )
  const bundles = row.cards.some((one) => one.cover)
  const reach = Math.max(...row.cards.flatMap((one) => one.parts ?? []).map(([, part]) => Math.abs(part)))
  const draw = bundles ? (one) => collage(one, reach, click) : card
  const titled = !row.cards.some((one) => one.image) && row.cards.some((one) => one.title !== one.id)
  const cards = row.cards.length
    ? element("div", `cards ${bundles ? "bundles" : titled ? "titled" : ""}`, ...row.cards.map((one) => draw(one, click)))
    : element("p", "empty", row.empty)
  return element("section", "", head, cards, row.why && explanation(row.why, click))
}

const VIEWS = { shelves: shelf, panels: shelf, wall: shelf, pairs: pair, grids: grid, weights }

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#view")
  const click = (event, { action, item = 0, of = "" }) => {
    // The second half of a double click would land on whichever photo has moved into this place.
    if (event.detail > 1) return
    if (action.startsWith("open")) document.querySelector("[data-testid=stMain]")?.scrollTo({ top: 0 })
    setTriggerValue("click", { action, item, of })
  }
  const explained = root.querySelector(".explanation")?.dataset.subject
  root.className = data.view
  root.replaceChildren(...data.content.map((part) => VIEWS[data.view](part, click)))
  const panel = root.querySelector(".explanation")
  if (panel && panel.dataset.subject !== explained) {
    requestAnimationFrame(() => panel.scrollIntoView({ block: "nearest", behavior: "smooth" }))
  }
}
