const MAX_QUOTED_LENGTH = 200;

/** A client's own text inside a sentence of ours: one short line, whatever it holds. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
}
