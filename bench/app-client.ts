import type { SourceApi } from '../src/shared/api/calls.ts';
import type { Remote } from '../src/shared/rpc.ts';
import { connectToApp } from '../test/support/app-socket.ts';
import { serve, type Served } from '../test/support/serve.ts';

export interface ServedApp extends Served {
  app: Remote<SourceApi>;
}

/** Runs the built `cordwood serve --ui`, and connects to it as the app's page does. */
export async function serveApp(data: string, args: string[]): Promise<ServedApp> {
  const served = await serve({ data, args: [...args, '--ui'] });
  return { ...served, app: await connectToApp(served.ui ?? '') };
}
