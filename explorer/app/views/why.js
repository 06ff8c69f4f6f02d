function block(part, click) {
  return element(
    "div",
    `block ${part.kind}`,
    element("h4", "", part.title),
    element("p", "", part.note),
    part.grid && element("div", "scroll", grid(part.grid, click)),
    part.bundles?.length > 0 && element("div", "support", ...part.bundles.map((one) => collage(one, 0, click))),
  )
}

function explanation(why, click) {
  const head = element(
    "div",
    "lead",
    card(why.card, click),
    element(
      "div",
      "",
      element("h3", "", why.title),
      element("p", "", why.story),
      buttons(why.actions, click),
      why.others.length > 0 && element("div", "others", "Its rank under other models:", buttons(why.others, click)),
    ),
    buttons([{ text: "Close", action: "close" }], click),
  )
  const node = element("aside", "explanation", head, element("div", "blocks", ...why.blocks.map((part) => block(part, click))))
  node.dataset.subject = `${why.of} ${why.card.id}`
  return node
}
