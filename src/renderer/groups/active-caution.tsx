import type { ReactNode } from 'react';
import type { GroupSummary } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { Caution } from '../ui/caution.tsx';

/** `children` completes "…, so". */
export function ActiveCaution({ group, children }: { group: GroupSummary; children: ReactNode }): ReactNode {
  if (!group.memberCount) return null;
  return (
    <Caution>
      The group has {countOf(group.memberCount, 'active member')}, so {children}. Stop its consumers first.
      One that was killed stays a member until its session times out.
    </Caution>
  );
}
