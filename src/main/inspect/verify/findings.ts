import { type Finding, type FindingList, type Severity, SEVERITIES } from '../../../shared/api/health.ts';
import { messageOf } from '../../../shared/errors.ts';
import { errorCodeOf, isSystemError } from '../../system/disk.ts';
import { FileShrank } from '../file-window.ts';
import { type Code, KINDS } from './catalogue.ts';

/** How many of one kind are listed. The rest are counted on the last of them. */
const LISTED: Record<Severity, number> = { error: 500, warning: 500, note: 3 };
/** A copy may lack thousands, and none needs anything done. */
const LISTED_MISSING_INDEXES = 10;
const LISTED_FOR_A_FILE = 50;
const RANKS = Object.keys(KINDS);

export type Details = Partial<Pick<Finding, 'offsets' | 'atStartUp' | 'advice' | 'folded'>>;

/** Collects findings in bounded memory. */
export class Findings {
  readonly counts = { error: 0, warning: 0, note: 0 };
  private readonly byCode = new Map<string, Finding[]>();

  constructor(readonly nameOf: (path: string) => string) {}

  add(code: Code, path: string, position: number | null, message: string, details: Details = {}): void {
    const { severity, title, ...explanation } = KINDS[code];
    const file = this.nameOf(path);
    this.keep({
      severity,
      code,
      title,
      file,
      position,
      message,
      offsets: null,
      ...explanation,
      folded: 0,
      ...details,
    });
  }

  /** Runs a check of one file. If the system will not give the file, that is the finding. */
  attempt<Result>(path: string, check: () => Result): Result | null {
    try {
      return check();
    } catch (error) {
      if (error instanceof FileShrank || errorCodeOf(error) === 'ENOENT') {
        this.add('other-moment', path, null, 'The file went or shrank while it was being checked.');
      } else if (isSystemError(error)) this.add('unreadable', path, null, messageOf(error));
      else throw error;
      return null;
    }
  }

  absorb(other: Findings): void {
    for (const finding of [...other.byCode.values()].flat()) this.keep(finding);
  }

  list(): FindingList {
    const rank = ({ severity, code }: Finding): number =>
      SEVERITIES.indexOf(severity) * RANKS.length + RANKS.indexOf(code);
    return {
      findings: [...this.byCode.values()].flat().sort((a, b) => rank(a) - rank(b)),
      counts: this.counts,
    };
  }

  private keep(finding: Finding): void {
    const { severity, code, file, folded } = finding;
    this.counts[severity] += 1 + folded;
    const like = this.byCode.get(code) ?? [];
    this.byCode.set(code, like);
    const last = like.at(-1);
    const isFileFull = last?.file === file && like.at(-LISTED_FOR_A_FILE)?.file === file;
    const limit = code === 'missing-index' ? LISTED_MISSING_INDEXES : LISTED[severity];
    if (last && (isFileFull || like.length >= limit)) last.folded += 1 + folded;
    else like.push(finding);
  }
}
