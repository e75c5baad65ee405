import './replicas.css';
import { Copy, Crown, LogIn, LogOut, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PartitionSummary, ReplicaSummary } from '../../shared/api/cluster.ts';
import { filesOf, hrefOf } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { replicaRole } from './replica-role.ts';

const ICONS = { leader: Crown, follower: Copy, 'out of sync': TriangleAlert, offline: X, adding: LogIn };

interface Props {
  summary: PartitionSummary;
  replica: ReplicaSummary;
  tabIndex: number;
}

/** Drawn in the replica's role, and leads to its files. */
export function ReplicaLink(props: Props & { className: string; children: ReactNode }): ReactNode {
  const { summary, replica, ...link } = props;
  const { topic, partition } = summary;
  const { broker, lag, moving, logEndOffset } = replica;
  const role = replicaRole(summary, replica);
  const facts = [
    role,
    moving !== role && moving,
    lag > 0n && `${lag} behind`,
    `log end offset ${logEndOffset}`,
  ];
  const label = `${topic}-${partition} on broker ${broker}: ${facts.filter(Boolean).join(', ')}`;
  return (
    <a
      {...link}
      data-role={role}
      href={hrefOf({ ...filesOf(topic, partition), broker })}
      aria-label={label}
      title={label}
    />
  );
}

export function ReplicaCell(props: Props): ReactNode {
  const { lag, moving, logEndOffset } = props.replica;
  const role = replicaRole(props.summary, props.replica);
  const Icon = ICONS[role];
  return (
    <ReplicaLink {...props} className="replica">
      <Icon className="replica-shape" />
      <span className="replica-role">{role}</span>
      {moving === 'removing' && (
        <span className="badge" data-tone="violet">
          <LogOut />
          <span className="replica-word">removing</span>
        </span>
      )}
      <span className="replica-figure truncate push" data-behind={lag > 0n}>
        {formatCount(lag > 0n ? lag : logEndOffset)}
        {lag > 0n && <span className="replica-word"> behind</span>}
      </span>
    </ReplicaLink>
  );
}
