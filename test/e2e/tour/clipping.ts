/**
 * Runs in the page. Text may end in an ellipsis where it is data, and lie out of sight where a list scrolls to
 * it. Any other text or control that is cut off, or spills over its neighbour, is a fault.
 */
export function findClipping(): string[] {
  const OWN_WORDS = '[role=columnheader], .tab, .field-name, dt, .badge, .sidebar > a > *';
  const CONTROLS = 'button, input, select, textarea, .button';
  const SLACK = 1.5;
  const faults: string[] = [];

  function faultOf(element: HTMLElement): string | undefined {
    const box = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    if (element.scrollWidth > element.clientWidth + SLACK && !element.matches('input, textarea, select')) {
      if (style.overflowX === 'visible' && style.display !== 'inline') return 'spills out of its box';
      if (style.overflowX === 'hidden' && style.textOverflow !== 'ellipsis') return 'is cut off';
      if (element.matches(OWN_WORDS)) return 'is shortened';
    }
    if (element.matches('h1') && box.height > element.parentElement!.clientHeight) {
      return 'wraps out of its row';
    }
    if (box.bottom > (element.closest('[role=row]')?.getBoundingClientRect().bottom ?? Infinity) + SLACK) {
      return 'falls out of its row';
    }
    let [mayPassSide, mayPassEnd] = [false, false];
    for (let parent = element.parentElement; parent; parent = parent.parentElement) {
      const { overflowX, overflowY, textOverflow } = getComputedStyle(parent);
      const isWindow = parent === document.documentElement;
      if (overflowX === 'visible' && !isWindow) continue;
      const edge = parent.getBoundingClientRect();
      mayPassSide ||=
        (overflowX === 'auto' && !parent.matches('[role=grid]')) ||
        (textOverflow === 'ellipsis' && !element.matches(OWN_WORDS));
      mayPassEnd ||= overflowY === 'auto' || parent.matches('.scroll-area');
      const passesSide = box.right > edge.right + SLACK || box.left < edge.left - SLACK;
      const passesEnd = box.bottom > edge.bottom + SLACK || box.top < edge.top - SLACK;
      if ((passesSide && !mayPassSide) || (passesEnd && !mayPassEnd)) {
        return `is cut off by ${isWindow ? 'the window' : `.${parent.className}`}`;
      }
    }
    return undefined;
  }

  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > innerWidth || scrollHeight > innerHeight) faults.push('The page scrolls');
  for (const element of (document.querySelector('dialog:modal') ?? document.body).querySelectorAll('*')) {
    if (
      !(element instanceof HTMLElement) ||
      !element.checkVisibility() ||
      element.closest('.unseen, [cmdk-label]')
    ) {
      continue;
    }
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const fault = (hasText || element.matches(CONTROLS)) && faultOf(element);
    if (fault) {
      faults.push(`${element.localName}.${element.className} "${element.textContent.slice(0, 40)}" ${fault}`);
    }
  }
  return faults;
}
