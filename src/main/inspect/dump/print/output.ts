const CHUNK_LENGTH = 64 * 1024;

/** Gathers text into chunks. A long payload is encoded only as it is taken, since it may not fit in a string. */
export class Output {
  private ready: (string | Iterable<string>)[] = [];
  private text = '';

  get isFull(): boolean {
    return this.ready.length > 0;
  }

  add(text: string): void {
    this.text += text;
    if (this.text.length >= CHUNK_LENGTH) this.seal();
  }

  /** `encode` must give the same text piece by piece. Pieces split no UTF-8 character, or no group of three bytes. */
  addBytes(bytes: Buffer, encode: (piece: Buffer) => string, boundary: 'utf8' | 'triple'): void {
    if (bytes.length <= CHUNK_LENGTH) return this.add(encode(bytes));
    this.seal();
    this.ready.push(encodePieces(bytes, encode, boundary));
  }

  /** Take all of it before any bytes that were added change. */
  *take(): Generator<string> {
    this.seal();
    const { ready } = this;
    this.ready = [];
    for (const part of ready) {
      if (typeof part === 'string') yield part;
      else yield* part;
    }
  }

  private seal(): void {
    if (this.text !== '') this.ready.push(this.text);
    this.text = '';
  }
}

function* encodePieces(
  bytes: Buffer,
  encode: (piece: Buffer) => string,
  boundary: 'utf8' | 'triple',
): Generator<string> {
  for (let start = 0, end; start < bytes.length; start = end) {
    end = start + CHUNK_LENGTH - (CHUNK_LENGTH % 3);
    if (boundary === 'utf8') while (((bytes[end] ?? 0) & 0xc0) === 0x80) end++;
    yield encode(bytes.subarray(start, end));
  }
}
