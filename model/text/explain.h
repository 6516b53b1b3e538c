#pragma once

#include "format.h"
#include "job_state.h"

namespace qs {

QString titleOf(const Scenario &scenario);
QString jobLabel(const Roster &roster, JobId job);

/// The rest of a sentence that begins with the job's label: why it waits, or how it ended.
QString explainJob(const Trace &trace, JobId job, Time moment);

/// Why an attempt or a job ended so, as a clause: `the connection was refused`.
QString explainStatus(Status status);

/// Why the queue stands still, as a clause: `all 3 slots are taken`.
QString explainGate(const Trace &trace, Time moment);

/// A line of the list of replies: `OK,from /3 after 1234ms`.
QString replyLine(const Roster &roster, const JobState &job);
/// `/3`; or, for a job with a name of its own, such as a file or an outside request, that name.
QString requestName(const Roster &roster, JobId job);

QString poolStateName(PoolState state);
QString objectStateName(ObjectState state);
/// One line for an `ObjectMoved` or a `PoolChanged` event.
QString describePoolEvent(const Event &event);

} // namespace qs
