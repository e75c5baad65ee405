/** For a path of any platform. `parent` keeps its last separator. */
export function splitPath(path: string): { parent: string; name: string } {
  const name = /[^/\\]+$/.exec(path)?.[0] ?? path;
  return { parent: path.slice(0, -name.length), name };
}
