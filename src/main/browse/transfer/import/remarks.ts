import type { ImportOptions, ImportWarning } from '../../../../shared/api/records/transfer.ts';
import { countOf } from '../../../../shared/text.ts';

/** Something that may be true of many lines, and is said once. */
export interface Recurring {
  /** Singular and plural, such as "blank line is" and "blank lines are". */
  subject: [string, string];
  /** The rest of that sentence, without its full stop. */
  rest: string;
  advice?: string;
  field?: keyof ImportOptions;
}

/** The warnings that a pass over a file gathers. */
export class Remarks {
  private readonly single: ImportWarning[] = [];
  private readonly recurring = new Map<Recurring, { count: number; firstLine: number }>();

  readonly warn = (warning: ImportWarning): void => void this.single.push(warning);

  count(remark: Recurring, line: number): void {
    const seen = this.recurring.get(remark);
    if (seen) seen.count++;
    else this.recurring.set(remark, { count: 1, firstLine: line });
  }

  list(): ImportWarning[] {
    const counts = [...this.recurring].map(([{ subject, rest, advice, field }, { count, firstLine }]) => ({
      message: `${countOf(count, ...subject)} ${rest} (${count === 1 ? 'line' : 'first on line'} ${firstLine}).${advice ? ` ${advice}` : ''}`,
      ...(field && { field }),
    }));
    return [...this.single, ...counts];
  }
}
