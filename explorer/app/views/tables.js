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

// BunCa's matrix A: a row for each receiver, a column for each sender.
function weights({ items, rows }, click) {
  const head = element(
    "tr",
    "",
    element("th", "axes", element("span", "", "From →"), element("span", "", "To ↓")),
    ...items.map((item) => element("th", "", card(item, click))),
  )
  const body = rows.map((row, to) =>
    element("tr", "", element("th", "", card(items[to], click)), ...row.map((arrow, from) => {
      if (!arrow) return element("td", from === to ? "self" : "none")
      const cell = element("td", arrow.shade < 0 ? "less" : "more", element("b", "", arrow.text), arrow.aside)
      cell.classList.toggle("deep", Math.abs(arrow.shade) > 0.7)
      cell.style.setProperty("--share", Math.abs(arrow.shade))
      cell.title = `From ${items[from].title}\nto ${items[to].title}`
      return cell
    })),
  )
  const table = element("table", "", head, ...body)
  table.style.setProperty("--side", `${Math.min(92, Math.floor(810 / (items.length + 1)))}px`)
  return table
}
