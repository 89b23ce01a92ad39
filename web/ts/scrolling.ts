// Brings an item into view within its list. `scrollIntoView` would move the whole page too.

export function scrollToCurrentFlag(): void {
  const row = document.querySelector(".flag.current") ?? document.querySelector(".flag.mine");
  const list = row?.closest(".flag-list");
  if (!row || !list) return;
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

export function scrollToCurrentTab(): void {
  const tab = document.querySelector(".file-tab.current");
  const list = tab?.parentElement;
  if (!tab || !list) return;
  const [inner, outer] = [tab.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0));
}
