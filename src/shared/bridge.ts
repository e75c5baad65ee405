/** What the page and main agree on to reach each other, in Electron and in a browser. */

/** The global under which the preload offers its `Pipe`. */
export const BRIDGE_NAME = 'cordwoodBridge';
/** The preload sends this once per page load, so that a reload starts a fresh connection. */
export const OPEN_CHANNEL = 'cordwood:open';
export const MESSAGE_CHANNEL = 'cordwood:message';

/** The WebSocket's address relative to the page's, whose path holds the token. */
export const SOCKET_PATH = 'socket';
