import { join } from 'node:path';
import { protocol, session } from 'electron';
import { respondWithFile, SCHEME } from './renderer-files.ts';

const RENDERER_FOLDER = join(import.meta.dirname, '../renderer');
/** The copy buttons need it. */
const ONLY_PERMISSION = 'clipboard-sanitized-write';

/** Gives the page an origin of its own, with none of the powers of `file:`. Call it before `ready`. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

/** Serves the renderer's files, and withdraws the permissions that Electron grants by default. */
export function prepareSession(): void {
  protocol.handle(SCHEME, (request) => respondWithFile(RENDERER_FOLDER, request.url));
  // A session downloads its dictionaries from Google, even if no window checks spelling.
  session.defaultSession.setSpellCheckerLanguages([]);
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => permission === ONLY_PERMISSION);
  session.defaultSession.setPermissionRequestHandler((_contents, permission, decide) => {
    decide(permission === ONLY_PERMISSION);
  });
}
