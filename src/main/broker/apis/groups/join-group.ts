import { JoinRefusal } from '../../../groups/refusals.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { JoinGroupApi } from '../../../protocol/generated/join-group.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi, type Services } from '../../api.ts';
import { callerOf, checkGroupId } from '../../coordinated.ts';

export const joinGroup = defineApi(JoinGroupApi, {
  versions: { min: 0, max: 9 },
  async handle(request, services, context) {
    const { version } = context;
    const outcome = await awaitOrRefusal(() => {
      checkGroupId(request.groupId);
      checkSessionTimeout(request.sessionTimeoutMs, services);
      return services.groups.shardFor(request.groupId).join({
        ...request,
        ...callerOf(context),
        rebalanceTimeoutMs: version === 0 ? request.sessionTimeoutMs : request.rebalanceTimeoutMs,
        acceptsMemberId: version >= 4,
        canSkipAssignment: version >= 9,
      });
    });
    if (!(outcome instanceof Refusal)) return outcome;
    return {
      ...errorFields(outcome),
      memberId: outcome instanceof JoinRefusal ? outcome.memberId : request.memberId,
      protocolName: version >= 7 ? null : '',
    };
  },
});

function checkSessionTimeout(timeoutMs: number, { settings }: Services): void {
  const min = settings.number('group.min.session.timeout.ms');
  const max = settings.number('group.max.session.timeout.ms');
  if (timeoutMs >= min && timeoutMs <= max) return;
  throw new Refusal(
    ErrorCode.INVALID_SESSION_TIMEOUT,
    `session.timeout.ms is ${timeoutMs}. Set it between ${min} and ${max}, or change the broker's ` +
      'group.min.session.timeout.ms or group.max.session.timeout.ms.',
  );
}
