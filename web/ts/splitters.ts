// Moves the bars between the panes, by pointer and by arrow keys.

const [MIN_PERCENT, MAX_PERCENT, STEP] = [15, 85, 5];

function splitterOf(event: Event): HTMLElement | null {
  return event.target instanceof HTMLElement && event.target.matches(".splitter") ? event.target : null;
}

function isVertical(splitter: HTMLElement): boolean {
  return splitter.getAttribute("aria-orientation") === "vertical";
}

function moveTo(splitter: HTMLElement, requested: number): void {
  const percent = Math.min(Math.max(requested, MIN_PERCENT), MAX_PERCENT);
  splitter.setAttribute("aria-valuenow", String(Math.round(percent)));
  splitter.parentElement?.style.setProperty(isVertical(splitter) ? "--left" : "--top", `${percent}%`);
}

export function enableSplitters(): void {
  addEventListener("pointerdown", (event) => splitterOf(event)?.setPointerCapture(event.pointerId));
  addEventListener("pointermove", (event) => {
    const splitter = splitterOf(event);
    const box =
      splitter?.hasPointerCapture(event.pointerId) && splitter.parentElement?.getBoundingClientRect();
    if (!splitter || !box) return;
    const fraction = isVertical(splitter)
      ? (event.clientX - box.left) / box.width
      : (event.clientY - box.top) / box.height;
    moveTo(splitter, fraction * 100);
  });
  addEventListener("keydown", (event) => {
    const splitter = splitterOf(event);
    const step = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP }[event.key];
    if (!splitter || !step) return;
    event.preventDefault();
    moveTo(splitter, Number(splitter.getAttribute("aria-valuenow")) + step);
  });
}
