import type { ClusterOverview } from '../../../shared/api/cluster.ts';
import type { ConfigEntry, ConfigResource } from '../../../shared/api/configs.ts';
import type { CopyProgress } from '../../../shared/api/copy.ts';
import type { TopicIdentity } from '../../cluster/control.ts';
import type { NewTopic } from '../../controller/topic-plans.ts';
import type { Permissions } from '../../remote/records/index.ts';
import type { Clock } from '../../system/clock.ts';
import type { RecordSource } from '../source.ts';
import type { WriteHost } from '../write/host.ts';

/** What a copy asks of either cluster. The local control and the remote one both have it. */
export interface EndControl extends WriteHost {
  /** It costs as much as the cluster has partitions, so it is never asked for each topic. */
  overview(): Promise<ClusterOverview>;
  identify(topic: string): Promise<TopicIdentity>;
  configs(resource: ConfigResource): Promise<ConfigEntry[]>;
  setConfig(resource: ConfigResource, name: string, value: string | null): Promise<void>;
  createTopic(topic: NewTopic): Promise<void>;
}

export interface CopyEnd {
  control: EndControl;
  records: RecordSource;
  /** The local cluster has no ACLs. */
  permissions?: Permissions;
}

export interface CopyContext {
  from: CopyEnd;
  to: CopyEnd;
  clock: Clock;
  signal: AbortSignal;
  report(progress: CopyProgress): void;
  /** Why it stands still. The next report ends that. */
  reportSetback: (message: string) => void;
}
