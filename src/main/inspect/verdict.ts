import type { BatchTransaction } from '../../shared/api/files.ts';
import type { SeekExplanation } from '../../shared/api/seek.ts';
import { isControl } from '../format/record-batch.ts';
import type { RecordLocation } from '../log/lookup.ts';
import type { PartitionView } from '../log/partition-view.ts';

export type Judgement = Pick<SeekExplanation, 'verdict' | 'reason'>;

/** Whether consumers get a record that is in the log, and if not, why. */
export function judge(
  { highWatermark, lastStableOffset }: PartitionView,
  { offset, header }: RecordLocation,
  transaction: BatchTransaction | null,
): Judgement {
  const owner = `a transaction of producer ${header.producerId}`;
  if (isControl(header)) {
    const content = transaction ? `the marker that ${transaction.outcome} ${owner}` : 'a control record';
    return { verdict: 'marker', reason: `Offset ${offset} holds ${content}. Applications never see it.` };
  }
  if (offset >= highWatermark) {
    return {
      verdict: 'unreplicated',
      reason: `Offset ${offset} is not yet replicated. No consumer gets it until the high watermark, now ${highWatermark}, has passed it.`,
    };
  }
  if (transaction?.outcome === 'aborted') {
    const marker = transaction.marker ? ` by the marker at offset ${transaction.marker.offset}` : '';
    return {
      verdict: 'aborted',
      reason: `Offset ${offset} belongs to ${owner} that was aborted${marker}. A read_committed consumer skips it.`,
    };
  }
  if (transaction?.outcome === 'open') {
    return {
      verdict: 'open',
      reason: `Offset ${offset} belongs to ${owner} that is still open. A read_committed consumer gets it only if that commits.`,
    };
  }
  if (transaction?.outcome === 'unknown') {
    return {
      verdict: 'open',
      reason: `Offset ${offset} belongs to ${owner} whose marker was not found nearby. It may be open, or committed much later.`,
    };
  }
  if (offset < lastStableOffset) return { verdict: 'visible', reason: null };
  return {
    verdict: 'held-back',
    reason: `A read_committed consumer does not get offset ${offset} yet: it waits at offset ${lastStableOffset} for a transaction to end.`,
  };
}
