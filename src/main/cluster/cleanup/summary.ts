import type {
  CleanupAction,
  CleanupReport,
  PartitionCleanup,
  RemovedRecords,
} from '../../../shared/api/cleanup.ts';
import { capitalised, countOf } from '../../../shared/text.ts';

const REASONS: [keyof RemovedRecords, string, string][] = [
  ['superseded', 'older value', 'older values'],
  ['tombstones', 'expired tombstone', 'expired tombstones'],
  ['aborted', 'aborted record', 'aborted records'],
  ['markers', 'expired marker', 'expired markers'],
  ['keyless', 'record without a key', 'records without a key'],
];

const NOTHING: Record<CleanupAction, string> = {
  roll: 'to roll in',
  compact: 'to compact away in',
  retention: 'for retention to delete from',
  empty: 'to delete from',
};

export function summarize(
  action: CleanupAction,
  subject: string,
  partitions: PartitionCleanup[],
  isPreview: boolean,
): CleanupReport {
  const effect = describeEffect(action, subject, partitions, isPreview);
  const notes = new Set(partitions.map(({ note }) => note));
  const [shared] = notes;
  const noted = partitions.filter(({ note }) => note !== null).length;
  const remark = notes.size === 1 ? shared : `${countOf(noted, 'partition has', 'partitions have')} a note.`;
  const main = effect ?? `There ${isPreview ? 'is' : 'was'} nothing ${NOTHING[action]} ${subject}.`;
  return { summary: remark ? `${main} ${remark}` : main, hasEffect: effect !== null, partitions };
}

function describeEffect(
  action: CleanupAction,
  subject: string,
  partitions: PartitionCleanup[],
  isPreview: boolean,
): string | null {
  const total = (figure: (partition: PartitionCleanup) => number): number =>
    partitions.reduce((sum, partition) => sum + figure(partition), 0);
  const verb = (base: string): string => (isPreview ? `This would ${base}` : `${capitalised(base)}d`);
  const freeing = `freeing ${countOf(
    total(({ freedBytes }) => freedBytes),
    'byte',
  )} on each replica`;
  const segments = total((partition) => partition.segments);
  if (action === 'roll') {
    return segments > 0
      ? `${verb('close')} ${countOf(segments, 'active segment', 'active segments')} of ${subject}.`
      : null;
  }
  if (action === 'compact') {
    const kinds = REASONS.flatMap(([reason, one, many]) => {
      const number = total(({ removed }) => removed?.[reason] ?? 0);
      return number > 0 ? [countOf(number, one, many)] : [];
    });
    return kinds.length > 0
      ? `${verb('remove')} ${new Intl.ListFormat('en-GB').format(kinds)} from ${subject}, ${freeing}.`
      : null;
  }
  const offsets = total((partition) =>
    partition.offsets ? Number(partition.offsets.until - partition.offsets.from) : 0,
  );
  if (offsets === 0) return null;
  return `${verb('delete')} ${countOf(offsets, 'offset')} and ${countOf(segments, 'segment')} from ${subject}, ${freeing}.`;
}
