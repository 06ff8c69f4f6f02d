function piece(item) {
  if (item.image) return Object.assign(element("img", ""), { src: item.image, alt: "" })
  return element("span", item.title === item.id ? "bare" : "", element("span", "", item.title))
}

function signed(value) {
  return value.toFixed(3).replace(/^-(?!0\.000)/, "−").replace("-", "")
}

// `reach` is the largest part on the shelf, so that its bars share a scale.
function scoreParts(bundle, reach) {
  const rows = bundle.parts.flatMap(([name, part]) => {
    const bar = element("i", part < 0 ? "negative" : "")
    bar.style.width = `${(100 * Math.abs(part)) / (reach || 1)}%`
    return [element("span", "", name), element("span", "", bar), element("span", "part", signed(part))]
  })
  return element("span", "parts", ...rows, element("b", "", "Score"), element("b", "total", signed(bundle.score)))
}

function collage(bundle, reach, click) {
  const whole = bundle.size <= bundle.cover.length
  const pieces = (whole ? bundle.cover : bundle.cover.slice(0, -1)).map(piece)
  if (!whole) pieces.push(element("span", "bare more", `+${bundle.size - pieces.length}`))
  const titled = bundle.cover.every((item) => !item.image) && bundle.cover.some((item) => item.title !== item.id)
  const size = `${bundle.size} item${bundle.size === 1 ? "" : "s"}`
  const node = element(
    "button",
    `card collage ${bundle.look}`,
    element(
      "span",
      "tile",
      element("span", `pieces of${pieces.length}${titled ? " titled" : ""}`, ...pieces),
      bundle.look === "hit" && element("span", "tick", "✓"),
      element("span", "action", "↗"),
    ),
    element(
      "span",
      "caption",
      bundle.corner && element("b", "", `${bundle.corner}. `),
      [bundle.id, size, bundle.tag].filter(Boolean).join(" · "),
    ),
    bundle.parts.length > 0 && scoreParts(bundle, reach),
  )
  node.dataset.id = bundle.id
  node.title = [
    `Bundle ${bundle.id}, ${size}`,
    bundle.look === "hit" && "A hit: one of the user's test bundles",
    bundle.score !== null && `Score ${signed(bundle.score)}`,
    ...bundle.cover.map((item) => `· ${item.title}`),
    bundle.hint,
  ]
    .filter(Boolean)
    .join("\n")
  node.setAttribute("aria-label", node.title)
  node.onclick = (event) => click(event, bundle)
  return node
}
