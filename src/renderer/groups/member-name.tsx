import type { ReactNode } from 'react';
import type { GroupMember } from '../../shared/api/groups.ts';
import { nameText } from '../text/client-name.ts';
import { ClientName } from '../ui/client-name.tsx';

const TAIL_LENGTH = 6;

/** Instances of one service share a client id, so the random end of the member id tells them apart. */
export function MemberName({
  member: { clientId, memberId },
}: {
  member: Pick<GroupMember, 'memberId' | 'clientId'>;
}): ReactNode {
  return (
    <span className="member-name">
      <ClientName name={clientId} />{' '}
      <code className="member-tail" title={nameText(memberId)}>
        …{nameText(memberId.slice(-TAIL_LENGTH))}
      </code>
    </span>
  );
}
