import { Combine, Eraser, type LucideIcon, Scissors, Timer } from 'lucide-react';
import { CLEANUP_ACTIONS, type CleanupAction } from '../../shared/api/cleanup.ts';

interface Wording {
  icon: LucideIcon;
  /** In a few words. */
  effect: string;
  explanation: string;
}

export const CLEANUPS: Record<CleanupAction, Wording> = {
  roll: {
    icon: Scissors,
    effect: 'Close the active segment',
    explanation: 'Closes the active segment and starts a new one. No record is removed.',
  },
  compact: {
    icon: Combine,
    effect: 'Keep the last value of each key',
    explanation: 'Keeps the last value of each key at its offset, without waiting for the dirty ratio.',
  },
  retention: {
    icon: Timer,
    effect: 'Delete the segments that are due',
    explanation:
      'Deletes whole segments that are past retention.ms or retention.bytes, oldest first, without waiting for the next check.',
  },
  empty: {
    icon: Eraser,
    effect: 'Delete every record',
    explanation:
      'Deletes every record up to the high watermark. Settings and committed offsets stay, and new records go on from the same offset.',
  },
};

export function cleanupName(action: CleanupAction, partition?: number): string {
  const empty = partition === undefined ? 'Empty topic' : 'Empty partition';
  return { roll: 'Roll now', compact: 'Compact now', retention: 'Apply retention now', empty }[action];
}

/** `policy` is the topic's `cleanup.policy`. */
export function cleanupsFor(policy: string, isInternal: boolean): CleanupAction[] {
  const applies = {
    roll: true,
    compact: policy.includes('compact'),
    retention: policy.includes('delete'),
    empty: !isInternal,
  };
  return CLEANUP_ACTIONS.filter((action) => applies[action]);
}
