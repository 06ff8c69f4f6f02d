export default function ({ data, parentElement }) {
  // Streamlit's own query parameters would add a step to the browser's history at every click.
  history.replaceState(history.state, "", `${location.pathname}?${data.query}`)
  const button = parentElement.querySelector("button")
  button.dataset.draws = data.draws
  button.title = "A link that reopens this view"
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(location.href)
      button.textContent = "✓ Copied"
    } catch {
      button.textContent = "Copy the address bar"
    }
    setTimeout(() => (button.textContent = "Copy link"), 2500)
  }
}
