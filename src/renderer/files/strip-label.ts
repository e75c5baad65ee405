/** Of the strips' 11 px monospace. */
const CHARACTER_WIDTH = 6.6;

/** The first label that a block of a strip can show whole. */
export function labelThatFits(blockWidth: number, labels: string[]): string | undefined {
  return labels.find((label) => label.length * CHARACTER_WIDTH + 3 <= blockWidth);
}
