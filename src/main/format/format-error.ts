/** Bytes that are not what their format says. Never a bug: the caller decides what it means. */
export class FormatError extends Error {
  override readonly name: string = 'FormatError';
}
