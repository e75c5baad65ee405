/** Small changes to sound input, with the values that parsers most often get wrong. */
import type { Random } from '../simulation/random.ts';

const EDGE_BITS = [0n, 1n, 7n, 8n, 15n, 16n, 30n, 31n, 32n, 53n, 62n, 63n];

/** Within one of a power of two, or of its negative. */
export function edgeInteger(random: Random) {
  const edge = (1n << random.pick(EDGE_BITS)!) + BigInt(random.between(-1, 1));
  return random.chance(0.3) ? -edge : edge;
}

const ODD_WORDS = [
  ['', ' ', '.', '..', '../x', '*', '\0', '\n', '\ud800', 'é', '🪵', 'İ', '\ufeff', '%s', '$&', '\\', '('],
  ['__proto__', 'constructor', 'toString', 'null', 'NaN', 'Infinity', '-0', '1e999', '0x10', '1.5'],
].flat();

export function oddString(random: Random) {
  if (random.chance(0.25)) return String(edgeInteger(random));
  if (random.chance(0.15)) return 'x'.repeat(random.pick([249, 250, 1000, 32_767]));
  return random.pick(ODD_WORDS)!;
}

function randomBytes(random: Random, length: number) {
  return Buffer.from(Array.from({ length }, () => random.between(0, 255)));
}

function edgeBytes(random: Random) {
  const value = BigInt.asUintN(64, edgeInteger(random));
  if (random.chance(0.3)) {
    const groups = [];
    let rest = value;
    for (; rest >= 0x80n; rest >>= 7n) groups.push(Number(rest & 0x7fn) | 0x80);
    return Buffer.from([...groups, Number(rest)]);
  }
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(value);
  return bytes.subarray(8 - random.pick([1, 2, 4, 4, 8]));
}

function editCount(random: Random) {
  return random.pick([1, 1, 1, 2, 3, 6]);
}

/** With `alignment`, edits start where the fields of a table do. */
export function mutateBytes(random: Random, original: Buffer, alignment = 1) {
  let bytes = Buffer.from(original);
  for (let edits = editCount(random); edits > 0; edits--) {
    const at = random.between(0, Math.floor(bytes.length / alignment)) * alignment;
    const end = at + random.between(1, 16) * alignment;
    const replaced = (until: number, piece: Buffer) =>
      Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(until)]);
    const overwritten = (piece: Buffer) => replaced(at + piece.length, piece).subarray(0, bytes.length);
    bytes = random.pick([
      () => overwritten(Buffer.of((bytes[at] ?? 0) ^ (1 << random.between(0, 7)))),
      () => overwritten(Buffer.of((bytes[at] ?? 0) + random.pick([-2, -1, 1, 2]))),
      () => overwritten(edgeBytes(random)),
      () => overwritten(edgeBytes(random)),
      () => overwritten(randomBytes(random, end - at)),
      () => replaced(at + 1, edgeBytes(random)),
      () => replaced(at, bytes.subarray(at, end)),
      () => replaced(end, Buffer.alloc(0)),
      () => bytes.subarray(0, at),
    ])();
  }
  return bytes;
}

/** Edits whole tokens. `words` are those of the text's own grammar. */
export function mutateText(random: Random, original: string, words: readonly string[] = []) {
  const tokens: string[] = original.match(/\w+|[^]/g) ?? [];
  const word = () => (random.chance(0.6) && random.pick(words)) || oddString(random);
  for (let edits = editCount(random); edits > 0; edits--) {
    const at = random.between(0, tokens.length);
    const numbers = [...tokens.keys()].filter((place) => /^\d+$/.test(tokens[place]!));
    const run = tokens.slice(at, at + random.between(1, 4)).join('');
    random.pick<() => unknown>([
      () => tokens.splice(at, 1, word()),
      () => tokens.splice(at, 0, word()),
      () => tokens.splice(at, 1, random.pick(tokens) ?? ''),
      () => tokens.splice(random.pick(numbers) ?? at, 1, String(edgeInteger(random))),
      () => tokens.splice(at, random.between(1, 4)),
      () => tokens.splice(at, 0, run.slice(0, 20).repeat(random.pick([1, 2, 100, 20_000]))),
      () => tokens.splice(at, random.chance(0.3) ? Infinity : 0),
    ])();
  }
  return tokens.join('');
}

const JSON_WORDS = [
  ['{', '}', '[', ']', '"', ',', ':', '\\', '\\u', '\\ud800', 'true', 'null', '-', 'e9', '{}', '[]', '""'],
  `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
].flat();

/** Puts another value in the place of one, so that the text stays JSON and reaches the code behind the parser. */
export function mutateJson(random: Random, original: string) {
  if (random.chance(0.3)) return mutateText(random, original, JSON_WORDS);
  const values = [
    ...original.matchAll(/"(?:[^"\\]|\\.)*"|-?\d[\d.]*|true|false|null|\[[^[\]{}]*\]|\{[^{}[\]]*\}/g),
  ];
  const victim = random.pick(values);
  if (!victim) return original;
  const other = random.pick([
    () => JSON.stringify(oddString(random)),
    () => String(edgeInteger(random)),
    () => random.pick(values)![0],
    () => random.pick(['null', 'true', '{}', '[]', '[[]]', '1e999', '-0.5', JSON_WORDS.at(-1)!]),
  ])();
  return original.slice(0, victim.index) + other + original.slice(victim.index + victim[0].length);
}
