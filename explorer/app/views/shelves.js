function shelf(row, click) {
  const head = element(
    "header",
    "",
    element("h3", "", row.title),
    row.badge && element("span", row.lit ? "badge lit" : "badge", row.badge),
    ...row.notes.map((note) => element("p", "", note)),
  )
  const bundles = row.cards.some((one) => one.cover)
  const reach = Math.max(...row.cards.flatMap((one) => one.parts ?? []).map(([, part]) => Math.abs(part)))
  const draw = bundles ? (one) => collage(one, reach, click) : card
  const cards = row.cards.length
    ? element("div", bundles ? "cards bundles" : "cards", ...row.cards.map((one) => draw(one, click)))
    : element("p", "empty", row.empty)
  return element("section", "", head, cards)
}

const VIEWS = { shelves: shelf, panels: shelf, pairs: pair, memberships, weights }

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#view")
  const click = (event, { action, item }) => {
    // The second half of a double click would land on whichever photo has moved into this place.
    if (event.detail > 1) return
    // A graph opens at the top of the page.
    if (action.startsWith("open")) document.querySelector("[data-testid=stMain]")?.scrollTo({ top: 0 })
    setTriggerValue("click", { action, item })
  }
  root.className = data.view
  root.replaceChildren(...data.content.map((part) => VIEWS[data.view](part, click)))
}
