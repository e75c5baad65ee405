export type Pattern = Pick<RegExp, 'test'>;

/** V8 compiles an expression by recursion, and runs out of stack on some thousands of atoms. */
const MAX_ATOMS = 250;

/** Finds any of the sequences, however long. An atom must never need to give back what it has matched. */
export function anySequence(sequences: readonly (readonly string[])[], flags: string): Pattern {
  if (sequences.every((atoms) => atoms.length <= MAX_ATOMS)) {
    return new RegExp(sequences.map((atoms) => atoms.join('')).join('|'), flags);
  }
  const patterns = sequences.map((atoms) => inPieces(atoms, flags));
  return { test: (text) => patterns.some((pattern) => pattern.test(text)) };
}

function inPieces(atoms: readonly string[], flags: string): Pattern {
  const source = (from: number): string => atoms.slice(from, from + MAX_ATOMS).join('');
  // Looking ahead finds starts that overlap, too.
  const first = new RegExp(`(?=(${source(0)}))`, `${flags}g`);
  const rest: RegExp[] = [];
  for (let from = MAX_ATOMS; from < atoms.length; from += MAX_ATOMS) {
    rest.push(new RegExp(source(from), `${flags}y`));
  }
  return {
    test(text) {
      for (const { index, 1: start = '' } of text.matchAll(first)) {
        let position = index + start.length;
        const isWhole = rest.every((piece) => {
          piece.lastIndex = position;
          const isFound = piece.test(text);
          position = piece.lastIndex;
          return isFound;
        });
        if (isWhole) return true;
      }
      return false;
    },
  };
}
