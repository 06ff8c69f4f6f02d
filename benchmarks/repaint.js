// Clicks the target, and gives the milliseconds until the page is drawn again, holds `awaited` and shows its photos.
async (target, awaited) => {
  const frame = () => new Promise(requestAnimationFrame)
  const find = (selector) =>
    [document, ...[...document.querySelectorAll("[data-testid^=stBidiComponent]")].map((one) => one.shadowRoot)]
      .filter(Boolean)
      .flatMap((root) => [...root.querySelectorAll(selector)])
  const draws = () => find("[data-draws]")[0]?.dataset.draws
  const [before, started] = [draws(), performance.now()]
  const isDrawn = () =>
    ![before, undefined].includes(draws()) &&
    find("[data-test-script-state=notRunning]").length &&
    find(awaited).length &&
    find("img").every((photo) => photo.complete)
  target.click()
  while (!isDrawn()) {
    if (find("[data-testid=stException]").length || performance.now() - started > 600_000) throw new Error("no page")
    await frame()
  }
  await frame()
  return performance.now() - started
}
