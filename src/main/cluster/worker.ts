/** The entry of the cluster's thread. */
import { realSystem } from '../system/system.ts';
import { serveParent } from '../system/worker.ts';
import { ChangeNotifier } from './change-notifier.ts';
import { controlCluster } from './control.ts';
import { hostCluster, type HostedCluster } from './host.ts';
import type { ClusterListeners, ClusterWorker } from './thread.ts';
import { toUserError } from './user-error.ts';

let hosted: HostedCluster | undefined;

const functions: Pick<ClusterWorker, 'start' | 'stop'> = {
  async start(options) {
    hosted = await hostCluster(options, system, (change) => notifier.note(change));
    Object.assign(functions, controlCluster(hosted.cluster));
    // Ending this thread is how its owner learns why.
    void hosted.evicted.then((error) => Promise.reject(error));
    return hosted.cluster.address;
  },
  async stop() {
    notifier.stop();
    await hosted?.close();
  },
};

const parent = serveParent<ClusterListeners>(functions, toUserError);
const system = realSystem((level, message) => void parent.log.asEvent(level, message));
const notifier = new ChangeNotifier(
  system.clock,
  (change) => void parent.changed.asEvent(change),
  () => hosted?.cluster.nodes.some(({ traffic }) => traffic.isMoving) ?? false,
);
