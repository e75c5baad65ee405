import { CordwoodError } from '../../shared/errors.ts';
import type { PartitionView } from '../log/partition-view.ts';

const MAX_ATTEMPTS = 5;

export interface FileQuestion<Answer> {
  look(): Promise<PartitionView | string>;
  read(view: PartitionView | string): Promise<Answer>;
  /** The segment whose byte positions the answer holds, if any. */
  restsOn(answer: Answer): bigint | undefined;
  /** Of that segment now, or of the whole log. */
  generation(segment?: bigint): Promise<number | undefined>;
}

/**
 * Reads files that a broker may truncate, delete or compact between the view and the read. An answer counts only
 * if its segment is unchanged, and a failure only if the whole log is: real damage shows again.
 */
export async function readSteadily<Answer>(question: FileQuestion<Answer>): Promise<Answer> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const view = await question.look();
    const reading = question.read(view);
    const [outcome] = await Promise.allSettled([reading]);
    if (outcome.status === 'rejected') {
      const isUnchanged = typeof view === 'string' || view.generation === (await question.generation());
      if (isUnchanged && attempt > 1) return reading;
      continue;
    }
    const segment = question.restsOn(outcome.value);
    if (typeof view === 'string' || segment === undefined) return reading;
    const seen = view.segments.find(({ baseOffset }) => baseOffset === segment);
    if (seen?.generation === (await question.generation(segment))) return reading;
  }
  throw new CordwoodError('refused', 'The files keep changing while they are read. Try again in a moment.');
}
