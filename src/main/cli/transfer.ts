/** What export and import share. */
import type { JobProgress } from '../../shared/api/jobs.ts';
import type { Remote } from '../../shared/rpc.ts';
import { countOf } from '../../shared/text.ts';
import { dataFolderOf } from '../admin/home.ts';
import { browseHost } from '../admin/records/browse-host.ts';
import type { BrowseHost } from '../browse/context.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { tell } from './output.ts';
import { showProgressLine } from './progress.ts';

const LOG_INTERVAL_MS = 2000;

export function withCluster<Value>(
  data: string | undefined,
  action: (host: BrowseHost, control: Remote<ClusterControl>) => Promise<Value>,
): Promise<Value> {
  return withControl<ClusterControl, Value>(dataFolderOf(data), (control) => {
    const { replicas, groupPartitions } = control;
    return action(browseHost({ path: null, replicas, groupPartitions, control: () => control }), control);
  });
}

/** A terminal gets one line that is written over, and a log a new one now and then. */
export function progressOf(doing: string): (progress: JobProgress) => void {
  let loggedMs = performance.now();
  return ({ fraction, records }) => {
    const line = `${doing}  ${Math.floor(100 * (fraction ?? 0))}%  ${countOf(records, 'record')}`;
    if (process.stderr.isTTY) return showProgressLine(line);
    if (performance.now() - loggedMs < LOG_INTERVAL_MS) return;
    loggedMs = performance.now();
    tell(line);
  };
}
