/** The top bar, the sidebar, the screen, and each of its lists. */
const STOPS = '.top-bar .cluster-menu, .sidebar > a:first-of-type, main, .keyboard-list, main .virtual-list';

/** F6 goes to the next part of the window, and Shift+F6 to the one before, as in other desktop apps. */
export function moveBetweenPanes(event: KeyboardEvent): void {
  if (event.key !== 'F6' || document.querySelector('dialog:modal')) return;
  event.preventDefault();
  const from = document.activeElement ?? document.body;
  const stops = [...document.querySelectorAll<HTMLElement>(STOPS)].map(
    (stop) => (stop.matches('.virtual-list') && stop.querySelector<HTMLElement>('[tabindex="0"]')) || stop,
  );
  const lies = (side: number) => (stop: Node) => from.compareDocumentPosition(stop) & side;
  const next = event.shiftKey
    ? (stops.findLast(lies(Node.DOCUMENT_POSITION_PRECEDING)) ?? stops.at(-1))
    : (stops.find(lies(Node.DOCUMENT_POSITION_FOLLOWING)) ?? stops[0]);
  next?.focus();
}
