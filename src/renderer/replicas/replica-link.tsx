import './replicas.css';
import { Copy, Crown, LogIn, LogOut, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PartitionSummary, ReplicaSummary } from '../../shared/api/cluster.ts';
import { useCan } from '../api/source.ts';
import { filesOf, hrefOf } from '../navigation/place.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { replicaRole } from './replica-role.ts';

const ICONS = { leader: Crown, follower: Copy, 'out of sync': TriangleAlert, offline: X, adding: LogIn };

interface Props {
  summary: PartitionSummary;
  replica: ReplicaSummary;
  tabIndex: number;
  /** For a row whose columns do not say which broker it is on. */
  isNamed?: boolean;
}

/** Drawn in the replica's role, and leads to its files or, without those, to its broker. */
export function ReplicaLink(props: Props & { className: string; children: ReactNode }): ReactNode {
  const { summary, replica, isNamed, ...link } = props;
  const { topic, partition } = summary;
  const { broker, lag, moving, logEndOffset, sizeBytes } = replica;
  const hasFiles = useCan('files.seek');
  const role = replicaRole(summary, replica);
  // What the link shows comes first and in its order, so that it can be spoken to a voice control.
  const figures = [
    moving !== role && moving,
    lag && `${formatCount(lag)} behind`,
    !hasFiles && sizeBytes !== null && formatBytes(sizeBytes),
    logEndOffset !== null && `${formatCount(logEndOffset)} (log end offset)`,
  ];
  const facts = isNamed ? [...figures, role] : [role, ...figures];
  const label = `${topic}-${partition} on broker ${broker}: ${facts.filter(Boolean).join(', ')}`;
  return (
    <a
      {...link}
      data-role={role}
      href={hrefOf(hasFiles ? { ...filesOf(topic, partition), broker } : { screen: 'broker', broker })}
      aria-label={label}
      title={label}
    />
  );
}

export function ReplicaCell(props: Props): ReactNode {
  const { broker, lag, moving, logEndOffset, sizeBytes } = props.replica;
  // In a remote cluster no file tells the size, so it stands here.
  const extent =
    useCan('files.seek') || sizeBytes === null
      ? logEndOffset !== null && formatCount(logEndOffset)
      : formatBytes(sizeBytes);
  const role = replicaRole(props.summary, props.replica);
  const Icon = ICONS[role];
  return (
    <ReplicaLink {...props} className="replica">
      <Icon className="replica-shape" />
      {props.isNamed ? (
        <code className="replica-broker">{broker}</code>
      ) : (
        <span className="replica-role">{role}</span>
      )}{' '}
      {moving === 'removing' && (
        <span className="badge" data-tone="violet">
          <LogOut />
          <span className="replica-word">removing</span>
        </span>
      )}{' '}
      <span className="replica-figure truncate push" data-behind={Boolean(lag)}>
        {lag ? formatCount(lag) : extent}
        {Boolean(lag) && <span className="replica-word"> behind</span>}
      </span>
    </ReplicaLink>
  );
}
