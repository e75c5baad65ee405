import { CordwoodError } from '../../shared/errors.ts';

const MAX_ATTEMPTS = 4;

/**
 * Reads files that a broker may truncate, delete or compact between the view and the read. The answer counts
 * only if the view's generation still holds. A failure is tried once more in any case; real damage shows again.
 */
export async function readSteadily<Source, Answer>(
  look: () => Promise<Source>,
  read: (source: Source) => Promise<Answer>,
  stillHolds: (source: Source) => Promise<boolean>,
): Promise<Answer> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const source = await look();
    const reading = read(source);
    const [{ status }] = await Promise.allSettled([reading]);
    if ((await stillHolds(source)) && (status === 'fulfilled' || attempt > 1)) return reading;
  }
  throw new CordwoodError('refused', 'The files keep changing while they are read. Try again in a moment.');
}
