import type { JobProgress } from '../../../shared/api/jobs.ts';
import type { RecordOutcome, RecordSelection } from '../../../shared/api/records/records.ts';
import type { PartitionEnd, SendSurvey } from '../../../shared/api/records/writing.ts';
import { highest, lowest } from '../../../shared/offsets.ts';
import type { BrowseContext } from '../context.ts';
import { reporterOf } from '../reporter.ts';
import { type Selected, selectRecords } from '../search/select.ts';
import type { RecordSource } from '../source.ts';

const EMPTY: PartitionEnd = { lastStableOffset: 0n, logEndOffset: 0n };

export function isUncommitted(outcome: RecordOutcome): boolean {
  return outcome === 'aborted' || outcome === 'open' || outcome === 'unknown' || outcome === 'unreplicated';
}

/**
 * One pass over a selection, which stops at `ends` however much has been appended since. A topic that
 * `ends` lacks is added as it is now. `describe` gives the progress to report.
 */
export async function* selectUpTo(
  context: BrowseContext,
  selection: RecordSelection,
  ends: SendSurvey['ends'],
  describe: (progress: JobProgress) => JobProgress,
): AsyncGenerator<Selected> {
  const source = endingAt(context.source, ends);
  const report = reporterOf(context);
  for await (const selected of selectRecords({ host: context.host, source }, selection)) {
    report(describe(selected.progress));
    yield selected;
  }
}

function endingAt(source: RecordSource, ends: SendSurvey['ends']): RecordSource {
  return {
    concurrency: source.concurrency,
    read: (range) => source.read(range),
    offsetAtTime: (...question) => source.offsetAtTime(...question),
    async extents(topic, only) {
      const extents = await source.extents(topic, only);
      const known =
        ends.get(topic) ??
        new Map(
          extents.map(({ partition, lastStableOffset, logEndOffset }) => [
            partition,
            { lastStableOffset, logEndOffset },
          ]),
        );
      ends.set(topic, known);
      return extents.map((extent) => {
        const end = known.get(extent.partition) ?? EMPTY;
        const upTo = (name: keyof PartitionEnd): bigint =>
          highest(extent.logStartOffset, lowest(extent[name], end[name]));
        return { ...extent, lastStableOffset: upTo('lastStableOffset'), logEndOffset: upTo('logEndOffset') };
      });
    },
  };
}
