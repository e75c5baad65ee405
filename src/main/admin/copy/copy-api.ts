import type { ApiOf } from '../../../shared/api/calls.ts';
import type { copyCalls } from '../../../shared/api/copy-calls.ts';
import type { CopyStatus } from '../../../shared/api/copy.ts';
import { describeCopy } from '../../../shared/copy-text.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { keepRecent } from '../../../shared/keep-recent.ts';
import type { Remote } from '../../../shared/rpc.ts';
import { type Journal, planOf } from '../../browse/copy/journal.ts';
import type { ClusterControl } from '../../cluster/control.ts';
import type { RecordJobs } from '../records/record-jobs.ts';
import type { Connections } from '../remote/connections.ts';
import { Copies } from './copies.ts';
import type { CopyWork } from './copy-thread.ts';

/** Plans that wait to be started. */
const MAX_PLANS = 8;

export interface LocalEnd {
  control: () => Remote<ClusterControl>;
  dataFolder: () => string;
}

export function copyApi(
  local: LocalEnd,
  connections: Connections,
  jobs: RecordJobs,
): ApiOf<typeof copyCalls> {
  const plans = new Map<string, { journal: Journal; connection: string }>();
  const copies = (): Copies => new Copies(local.dataFolder());
  const controlsOf = (connection: string): CopyWork['controls'] => ({
    local: local.control(),
    remote: connections.get(connection).control,
  });

  async function run(
    journal: Journal,
    connection: string,
    action: (work: CopyWork) => Promise<CopyStatus>,
  ): Promise<string> {
    const source = connections.get(connection);
    const isPush = journal.direction === 'push';
    if (isPush) source.requireUnlocked();
    const controls = controlsOf(connection);
    const job = jobs.start(`Copying ${describeCopy(journal)}`, (control) => action({ ...control, controls }));
    return isPush ? source.adopt(job) : job;
  }

  return {
    async 'copies.plan'({ connection, ...request }) {
      const controls = controlsOf(connection);
      const job = jobs.start(null, async (control) => {
        const journal = await copies().plan(request, { ...control, controls });
        keepRecent(plans, job, { journal, connection }, MAX_PLANS);
        return planOf(journal);
      });
      return job;
    },
    async 'copies.start'({ plan }) {
      const planned = plans.get(plan);
      if (!planned) {
        throw new CordwoodError('not-found', 'That plan has been used or forgotten. Make it again.');
      }
      const { journal, connection } = planned;
      const job = await run(journal, connection, (work) => copies().start(journal, work));
      plans.delete(plan);
      return job;
    },
    'copies.resume': async ({ id, connection }) =>
      run(copies().journal(id), connection, (work) => copies().resume(id, work)),
    'copies.unfinished': () => copies().unfinished(),
    'copies.discard': ({ id }) =>
      copies()
        .discard(id)
        .then(() => null),
  };
}
