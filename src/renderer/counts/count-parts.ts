import { OFFSET_KINDS, type OffsetKind, type TopicCount } from '../../shared/api/records/counts.ts';
import { countOf } from '../../shared/text.ts';
import { formatCount } from '../text/numbers.ts';

const WORDS: Record<OffsetKind, { one: string; many?: string; meaning: string }> = {
  readable: { one: 'readable', meaning: 'Records that a read_committed consumer gets, tombstones included.' },
  heldBack: {
    one: 'held back',
    meaning: 'Records behind a transaction that is still open. They become readable when it ends.',
  },
  aborted: {
    one: 'aborted',
    meaning: 'Records of aborted transactions. Only read_uncommitted consumers get them.',
  },
  open: { one: 'open', meaning: 'Records of transactions that have neither committed nor aborted yet.' },
  unreplicated: {
    one: 'unreplicated',
    meaning: 'Records past the high watermark. No consumer gets them until every in-sync replica has them.',
  },
  markers: {
    one: 'marker',
    many: 'markers',
    meaning: 'Each ends a transaction in a partition. It takes an offset, but no consumer gets it.',
  },
  removed: {
    one: 'compacted away',
    meaning: 'Offsets past the log start whose records compaction has removed.',
  },
  damaged: { one: 'damaged', meaning: 'Offsets that fall into bytes that cannot be read.' },
};

/** A copy has no settings to say whether its topic was compacted. */
const REMOVED_FROM_COPY: (typeof WORDS)[OffsetKind] = {
  one: 'removed',
  meaning:
    'Offsets past the log start that have no record: compacted away, or in a file that is missing here.',
};

const ESTIMATED: Partial<typeof WORDS> = {
  readable: {
    one: 'record',
    many: 'records',
    meaning:
      'Estimated from offsets, since a count would download the topic. Aborted records, markers and compaction make the true number lower.',
  },
  heldBack: {
    one: 'held back',
    meaning:
      'Offsets from the start of a transaction that is still open. A read_committed consumer waits there.',
  },
};

export interface CountPart {
  kind: OffsetKind;
  /** Such as "38 aborted". */
  text: string;
  meaning: string;
}

const NOT_COUNTED: CountPart = {
  kind: 'readable',
  text: 'no records in reach',
  meaning: 'Only a leader can tell what its partition holds.',
};

/** The readable records, and each other kind of which there is any. */
export function countParts({ counts, isEstimate, notes }: TopicCount, isCopy: boolean): CountPart[] {
  // An estimate has notes only on partitions that it had to leave out.
  const isPartial = isEstimate && notes.length > 0;
  if (isPartial && counts.readable + counts.heldBack === 0n) return [NOT_COUNTED];
  return OFFSET_KINDS.filter((kind) => kind === 'readable' || counts[kind] > 0n).map((kind) => {
    const estimated = isEstimate && counts[kind] > 0n ? ESTIMATED[kind] : undefined;
    const {
      one,
      many = one,
      meaning,
    } = estimated ?? (kind === 'removed' && isCopy ? REMOVED_FROM_COPY : WORDS[kind]);
    const text = `${estimated ? 'about ' : ''}${countOf(counts[kind], one, many)}`;
    return { kind, text: isPartial && kind === 'readable' ? `${text} in reach` : text, meaning };
  });
}

export function countingText(share: number | undefined): string {
  return `Counting…${share === undefined ? '' : ` ${formatCount(Math.floor(share * 100))}%`}`;
}
