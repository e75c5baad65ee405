import type { Api, ApiOf } from '../../../shared/api/calls.ts';
import type { readingCalls, recordCalls } from '../../../shared/api/records/calls.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import type { ReplicaHost } from '../../browse/context.ts';
import type { RecordReads } from '../../remote/records/index.ts';
import { browseHost, remoteReads } from './browse-host.ts';
import { BrowseThread } from './browse-thread.ts';
import { contentApi } from './content-api.ts';
import { countApi, estimateApi } from './count-api.ts';
import { decodingApi } from './decoding-api.ts';
import { SourceDecoding } from './decoding/source-decoding.ts';
import { withReadableLag } from './readable-lag.ts';
import { RecordJobs } from './record-jobs.ts';
import { searchApi } from './search-api.ts';
import { sendApi } from './send-api.ts';
import type { RecordServices, WritingControl, WritingServices } from './services.ts';
import { exportApi, importApi } from './transfer-api.ts';
import { writeApi } from './write-api.ts';

type WritingApi = Omit<ApiOf<typeof recordCalls>, keyof typeof readingCalls>;

export interface RecordOwner {
  /** The source's other calls. */
  api: Partial<Api>;
  replicas: ReplicaHost['replicas'];
  notify(): void;
  watch?: RecordServices['watch'];
}

/** The threads and jobs that read records, for the local cluster, for all opened paths or for connections. */
export class Records {
  private readonly pages = new BrowseThread();
  private readonly counts = new BrowseThread();
  private readonly life = new AbortController();

  constructor(private readonly jobs: RecordJobs) {}

  /** The cluster's calls, and those about its records. */
  ofCluster(owner: RecordOwner, control: () => WritingControl): ApiOf<typeof recordCalls> {
    const services = { ...this.services(null, owner, control), control };
    return { ...reading(services, owner), ...writing(services) };
  }

  /**
   * A connection's calls and those about its records. Decoding is
   * remembered under `id`. The calls hold caches, so make them once for a connection.
   */
  ofRemote(
    { id, ...connection }: Pick<RecordOwner, 'api' | 'notify'> & { id: string },
    control: () => WritingControl & RecordReads,
  ): ApiOf<typeof readingCalls> & WritingApi {
    const replicas = (): never => {
      throw new CordwoodError('refused', "A remote cluster's files cannot be read.");
    };
    const owner = { ...connection, replicas };
    const common = this.services(null, owner, control, id);
    const reads = remoteReads(control);
    const host = { ...common.host, ...reads };
    const services = { ...common, host, control };
    return { ...reading(services, owner), ...estimateApi(reads), ...writing(services) };
  }

  /** Where there is a cluster, the path's records can also be sent to it. */
  ofPath(owner: RecordOwner, path: string, control?: () => WritingControl): ApiOf<typeof readingCalls> {
    const refuse = (): never => {
      throw new CordwoodError('refused', 'An opened folder is only read.');
    };
    const services = this.services(path, owner, refuse);
    return { ...reading(services, owner), ...(control && sendApi({ ...services, control })) };
  }

  async close(): Promise<void> {
    this.life.abort();
    await Promise.all([this.pages.close(), this.counts.close()]);
  }

  private services(
    path: string | null,
    owner: RecordOwner,
    control: () => WritingControl,
    decodingKey = path,
  ): RecordServices {
    const { pages, counts, jobs } = this;
    const decoding = new SourceDecoding(decodingKey);
    const host = browseHost(
      {
        path,
        control,
        replicas: owner.replicas,
        groupPartitions: async (query) => (await owner.api['groups.partitions']?.(query)) ?? [],
      },
      decoding,
    );
    return {
      path,
      host,
      decoding,
      pages,
      counts,
      jobs,
      notify: () => owner.notify(),
      watch: (listener) => owner.watch?.(listener),
      signal: this.life.signal,
    };
  }
}

function writing(services: WritingServices): WritingApi {
  return { ...writeApi(services), ...sendApi(services), ...importApi(services) };
}

function reading(services: RecordServices, { api }: RecordOwner): ApiOf<typeof readingCalls> {
  const { pages, host, jobs } = services;
  return {
    ...withReadableLag(api, services),
    'records.page': (input) => pages.run(host, 'page', input),
    'records.tail': (input) => pages.run(host, 'tail', input),
    ...contentApi(services),
    ...countApi(services),
    ...decodingApi(services),
    ...searchApi(services),
    ...exportApi(services),
    ...jobs.api,
  };
}
