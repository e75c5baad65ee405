import type { Page } from '@playwright/test';
import { parse, stringify } from 'devalue';
import type { ErrorData } from '../../../src/shared/errors.ts';

export const FAILURE: ErrorData = { kind: 'internal', message: 'The disk gave an input/output error.' };

/** What the frame needs before it shows any screen. */
const FRAME_CALLS = [
  'sources.list',
  'sources.capabilities',
  'cluster.status',
  'cluster.overview',
  'folder.overview',
];

/** birpc's envelope: the type, the id and the method. */
interface Message {
  t: 'q' | 's';
  i?: string;
  m?: string;
}

/** Stands between the page and the app, to tell when all is answered and to hold a screen's calls or fail them. */
export class Line {
  mode: 'open' | 'holding' | 'failing' = 'open';
  failures = 0;
  private readonly unanswered = new Set<string>();
  private readonly held: (() => void)[] = [];

  get isQuiet() {
    return this.unanswered.size === 0;
  }

  get isHolding() {
    return this.held.length > 0;
  }

  async tap(page: Page) {
    await page.routeWebSocket(/./, (socket) => {
      // What an earlier page asked will never be answered.
      this.unanswered.clear();
      const app = socket.connectToServer();
      socket.onMessage((text) => {
        const { i: id, m: method = '' } = parse(text.toString()) as Message;
        const fail = () => {
          this.failures++;
          socket.send(stringify({ t: 's', i: id, e: FAILURE }));
        };
        if (id && this.mode !== 'open' && !FRAME_CALLS.includes(method)) {
          return this.mode === 'holding' ? this.held.push(fail) : fail();
        }
        if (id && method) this.unanswered.add(id);
        return app.send(text);
      });
      app.onMessage((text) => {
        socket.send(text);
        this.unanswered.delete((parse(text.toString()) as Message).i ?? '');
      });
    });
    await page.reload();
  }

  /** Those that were held too. */
  failCalls() {
    this.mode = 'failing';
    for (const fail of this.held.splice(0)) fail();
  }
}
