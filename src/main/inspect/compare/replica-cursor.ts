import { capitalised } from '../../../shared/text.ts';
import type { FoundFile } from '../folders/listing.ts';
import type { Findings } from '../verify/findings.ts';
import { CODES_BY_FAULT, describeLost } from '../verify/lost-bytes.ts';
import { type Kept, LogWalk } from '../walk/log-walk.ts';
import type { Meter } from '../walk/meter.ts';
import type { LogSegment } from '../walk/segments.ts';

export interface Replica {
  path: string;
  segments: LogSegment[];
  files: FoundFile[];
}

const SEE_VERIFY = { atStartUp: 'It depends on how the broker stopped. Checking this replica tells.' };

/** One replica's readable batches, one at a time, whatever its segments. Damage on the way becomes a finding. */
export class ReplicaCursor {
  batch: Kept | null = null;
  /** The segment that holds it. */
  file = '';
  /** Whether damage, and so no policy, is why offsets are absent before `batch`. */
  followsDamage = false;
  offsets: { first: bigint; last: bigint } | null = null;
  batches = 0;
  private readonly steps: Generator<Kept, void>;

  constructor(
    readonly replica: Replica,
    meter: Meter,
    private readonly findings: Findings,
  ) {
    this.steps = this.walk(new LogWalk(meter, replica.files));
  }

  advance(): void {
    this.followsDamage = false;
    const batch = (this.batch = this.steps.next().value ?? null);
    if (!batch) return;
    this.batches++;
    (this.offsets ??= { first: batch.firstOffset, last: 0n }).last = batch.header.lastOffset;
  }

  close(): void {
    this.steps.return();
  }

  private *walk(walk: LogWalk): Generator<Kept, void> {
    const { findings } = this;
    for (const segment of this.replica.segments) {
      const file = (this.file = segment.file.path);
      for (const step of walk.through(segment)) {
        const { position } = step;
        if (step.kind === 'kept') {
          const { offsetVerdict, epochVerdict } = step;
          if (offsetVerdict?.kind === 'displaced') {
            findings.add('bad-offset', file, position, `${capitalised(offsetVerdict.problem)}.`, SEE_VERIFY);
          }
          if (epochVerdict) {
            findings.add('bad-epoch', file, position, `${capitalised(epochVerdict.problem)}.`);
          }
          yield step;
        } else if (!step.isUnfinished || segment.nextOffset !== null) {
          this.followsDamage = true;
          findings.add(CODES_BY_FAULT[step.fault], file, position, describeLost(step), {
            offsets: step.offsets,
            ...SEE_VERIFY,
          });
        }
      }
    }
  }
}
