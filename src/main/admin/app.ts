import { type Api, type CallName, calls, type Notices } from '../../shared/api/calls.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { openRpc, type Pipe, type Remote } from '../../shared/rpc.ts';
import type { ClusterOptions } from '../cluster/options.ts';
import { standardErrorLogger } from '../system/logger.ts';
import { defaultDataFolder, savedPort } from './home.ts';
import { InspectorThread } from './inspector-thread.ts';
import { localApi } from './local-api.ts';
import { LocalCluster } from './local-cluster.ts';

/** Everything behind the window, whichever transport carries its calls. */
export interface App {
  /** Serves shared/api to one window over the pipe, until the returned handle is closed. */
  connect(pipe: Pipe): { close(): void };
  /** Stops the cluster cleanly. */
  close(): Promise<void>;
}

/** Starts the cluster from the saved settings. Never throws: a failure is shown in the window. */
export function openApp(): App {
  const { app, cluster } = createApp({ dataFolder: defaultDataFolder(), port: savedPort() });
  void cluster.start().then(() => {
    const { status } = cluster;
    if (status.state === 'failed') standardErrorLogger('error', status.error.message);
    else standardErrorLogger('info', `The brokers are ready on ${cluster.running.address.bootstrap}.`);
  });
  return app;
}

/** An app whose cluster the caller has yet to start. */
export function createApp(options: ClusterOptions): { app: App; cluster: LocalCluster } {
  const windows = new Set<Remote<Notices>>();
  const cluster = new LocalCluster(options, (change) => {
    // A window may close at any moment, and then needs no notice.
    for (const window of windows) window.changed.asEvent(change).catch(() => {});
  });
  const inspector = new InspectorThread();
  const api = validated(localApi(cluster, inspector));
  const app: App = {
    connect(pipe) {
      const window = openRpc<Notices>(pipe, api);
      windows.add(window);
      return {
        close() {
          windows.delete(window);
          window.$close();
        },
      };
    },
    async close() {
      await inspector.close();
      await cluster.close();
    },
  };
  return { app, cluster };
}

/** Types vanish at run time, so every call checks its arguments against their schema. */
function validated(api: Api): Record<string, (input: unknown) => Promise<unknown>> {
  const entries = (Object.keys(calls) as CallName[]).map((name) => {
    const handle = (input: unknown): Promise<unknown> => {
      const { data, error } = calls[name].schema.safeParse(input);
      if (!error) return api[name](data as never);
      const field = error.issues[0]?.path.join('.');
      throw new CordwoodError('invalid', `${field || name}: ${error.issues[0]?.message}`, field);
    };
    return [name, handle] as const;
  });
  return Object.fromEntries(entries);
}
