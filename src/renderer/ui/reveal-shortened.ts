/** Gives text that ends in an ellipsis a tip with all of it, for as long as the pointer is there. */
export function revealShortened({ target }: PointerEvent): void {
  if (!(target instanceof HTMLElement) || target.closest('[title]')) return;
  const box = target.closest('.truncate, [role=gridcell], [role=columnheader], dd');
  if (!box || box.scrollWidth <= box.clientWidth) return;
  target.title = box.textContent;
  // A list reuses its elements for other rows.
  target.addEventListener('pointerleave', () => target.removeAttribute('title'), { once: true });
}
