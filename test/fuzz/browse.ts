import type { BrowseContext } from '../../src/main/browse/context.ts';
import { FileSource } from '../../src/main/browse/files/file-source.ts';
import { folderReplicas } from '../../src/main/inspect/folders/topic-replicas.ts';

const DETECT = { format: null, schemaFile: null, typeName: null };

/** For browse tasks on an opened path, with no saved choices and no registry. */
export function browsing(path: string): BrowseContext {
  const host = {
    replicas: async (topic, partition) => folderReplicas(path, topic, partition),
    decodingChoices: async () => ({ key: DETECT, value: DETECT, hasRegistry: false }),
  } satisfies Partial<BrowseContext['host']> as unknown as BrowseContext['host'];
  return { host, source: new FileSource(host), report: () => {} };
}
