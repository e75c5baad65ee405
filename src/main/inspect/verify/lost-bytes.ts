/** Words for the bytes of a segment that hold no readable batch. */
import { describeOffsets } from '../../../shared/health-text.ts';
import { capitalised, countOf } from '../../../shared/text.ts';
import type { Lost } from '../walk/log-walk.ts';
import { isRecovered, type SegmentContext } from './broker-state.ts';
import type { Code } from './catalogue.ts';
import type { Findings } from './findings.ts';

export const CODES_BY_FAULT: Record<Lost['fault'], Code> = {
  checksum: 'bad-checksum',
  length: 'bad-length',
  magic: 'not-a-batch',
  zeros: 'not-a-batch',
  cut: 'cut-short',
  'missing-end': 'cut-short',
  records: 'bad-records',
  offset: 'bad-offset',
  unreadable: 'unreadable',
  vanished: 'other-moment',
};

export function describeLost({ problem, offsets, position, end }: Lost): string {
  const size = countOf(end - position, 'byte');
  const cost = offsets
    ? `${capitalised(describeOffsets(offsets))} cannot be read${end > position ? ` (${size})` : ''}.`
    : `No offset is lost with these ${size}.`;
  return `${capitalised(problem)}. ${cost}`;
}

export function reportLost(findings: Findings, context: SegmentContext, lost: Lost): void {
  const { broker, segment, recoveryPoint } = context;
  const { path } = segment.file;
  const { position, fault, offsets } = lost;
  const size = countOf(lost.end - position, 'byte');
  let message = describeLost(lost);

  if (lost.isUnfinished && segment.nextOffset === null && segment.file.kind === 'log') {
    if (broker.hasStoppedCleanly) {
      message += ' The broker had stopped cleanly, so this is no unfinished write.';
    } else if (offsets && offsets.first < recoveryPoint) {
      message += ` Offsets below ${recoveryPoint} had been flushed, so this is no unfinished write.`;
    } else if (fault === 'zeros') {
      return findings.add('zero-tail', path, position, `The file ends in ${size} of zeros.`);
    } else {
      const atStartUp = `Kafka cuts off these ${size} and keeps every batch before them.`;
      return findings.add('torn-tail', path, position, message, { offsets, atStartUp });
    }
  }
  const code = CODES_BY_FAULT[fault];
  if (fault === 'unreadable' || fault === 'vanished') {
    findings.add(code, path, position, message, { offsets });
  } else if (segment.file.kind === 'metadata-snapshot') {
    findings.add(code, path, position, message, METADATA_SNAPSHOT);
  } else findings.add(code, path, position, message, { offsets, atStartUp: foresee(context, lost) });
}

export const METADATA_SNAPSHOT = {
  atStartUp: 'A node that has to load this snapshot fails to start.',
  advice: 'Take the file from another node of the cluster, or let this node fetch its metadata anew.',
};

function foresee(context: SegmentContext, { fault }: Lost): string {
  const { broker, laterSegments, indexes } = context;
  if (fault === 'missing-end') return 'Kafka does not notice that batches are missing.';
  if (fault === 'records') return 'Kafka does not notice: recovery looks at lengths and checksums.';
  if (fault === 'offset') {
    return 'Kafka may not notice. If it recovers this segment, it may fail to index it and not start.';
  }
  const later = laterSegments === 0 ? '' : ` and deletes the ${countOf(laterSegments, 'later segment')}`;
  const cut = `cuts this file at its first damage${later}. Every batch after the damage is lost too`;
  if (!broker.isKnown) {
    return `If Kafka recovers this segment, as after an unclean stop, it ${cut}. Otherwise it does not notice.`;
  }
  if (!indexes.index) {
    return 'Kafka rebuilds the missing index, and cuts this file at its first damage, so its later batches are lost too.';
  }
  if (isRecovered(context)) return `No clean stop is recorded, so Kafka ${cut}.`;
  return laterSegments === 0
    ? 'Kafka does not check this segment. It reads only its end, and may fail to start if the damage is there.'
    : 'Kafka does not check this segment, and starts with the damage in place.';
}
