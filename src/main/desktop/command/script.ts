/** The script that runs `cordwood` on the app's runtime, which acts as Node when ELECTRON_RUN_AS_NODE is set. */
import { shellQuote } from '../../system/shell-quote.ts';

/** What tells our script from anybody else's file. Scripts that are out there carry it, so it must stay. */
export const MARK = 'Written by the Cordwood app, whose Settings can remove it.';
const GONE = 'cordwood: The app has been moved or removed. Install the command again in its Settings.';

export type Launch =
  | { runtime: string; cli: string }
  /** It is mounted somewhere else at every start, so `cli` is relative to wherever that is. */
  | { appImage: string; cli: string };

/** The program that a script from `shellScript` runs. */
export function programOf(script: string): string | undefined {
  return /^app='((?:[^']|'\\'')*)'$/m.exec(script)?.[1]?.replaceAll(String.raw`'\''`, "'");
}

export function shellScript(launch: Launch): string {
  const program = 'appImage' in launch ? launch.appImage : launch.runtime;
  const args = 'appImage' in launch ? appImageArguments(launch.cli) : shellQuote(launch.cli);
  return `#!/bin/sh
# ${MARK}
app=${shellQuote(program)}
[ -x "$app" ] || { echo '${GONE}' >&2; exit 2; }
ELECTRON_RUN_AS_NODE=1 exec "$app" ${args} "$@"
`;
}

/**
 * Where user namespaces are restricted, the AppImage's launcher puts `--no-sandbox` first, which Node refuses,
 * unless it finds it among the arguments. After `--` it is harmless, and the script's path takes its place.
 */
function appImageArguments(cli: string): string {
  const code =
    `process.argv[1] = path.join(process.env.APPDIR, ${JSON.stringify(cli)}); ` +
    'import(url.pathToFileURL(process.argv[1]))';
  return `-e ${shellQuote(code)} -- --no-sandbox`;
}

/** `localAppData` is where the installer puts the app, and holds the user's name, in any alphabet. */
export function batchScript(
  { runtime, cli }: { runtime: string; cli: string },
  localAppData: string,
): string {
  const escape = (text: string): string => text.replaceAll('%', '%%');
  const value = (path: string): string =>
    path.startsWith(`${localAppData}\\`)
      ? `%LOCALAPPDATA%${escape(path.slice(localAppData.length))}`
      : escape(path);
  const paths = [`set "CORDWOOD_APP=${value(runtime)}"`, `set "CORDWOOD_CLI=${value(cli)}"`];
  // cmd reads each line in the console's code page, and this file is in UTF-8.
  const inUtf8 = [
    `for /f "tokens=2 delims=:." %%c in ('chcp') do set "CORDWOOD_PAGE=%%c"`,
    'chcp 65001 >nul',
    ...paths,
    'chcp %CORDWOOD_PAGE% >nul',
  ];
  return [
    '@echo off',
    `rem ${MARK}`,
    'setlocal DisableDelayedExpansion',
    ...(/^[ -~]*$/.test(paths.join('')) ? paths : inUtf8),
    `if not exist "%CORDWOOD_APP%" (echo ${GONE} 1>&2 & exit /b 2)`,
    'set ELECTRON_RUN_AS_NODE=1',
    '"%CORDWOOD_APP%" "%CORDWOOD_CLI%" %*',
    'exit /b %ERRORLEVEL%',
    '',
  ].join('\r\n');
}
