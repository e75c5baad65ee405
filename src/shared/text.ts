export function countOf(count: number | bigint, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${Number(count) === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
