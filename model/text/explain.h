#pragma once

#include "format.h"
#include "job_state.h"
#include "names.h"

namespace qs {

/// The rest of a sentence that begins with the job's label: why it waits, or how it ended.
QString explainJob(const Trace &trace, JobId job, Time moment);

/// Why an attempt or a job ended so, as a clause: `the connection was refused`.
QString explainStatus(Status status);

/// A line of the list of replies: `OK,from /3 after 1234ms`.
QString replyLine(const Roster &roster, const JobState &job);

/// `full speed`, `25% speed`, `2 times the speed`.
QString paceText(double pace);

/// `failed (500)`, `timed out`
QString failureWords(Status status);
/// The same for a fault of ours in front of a real server: `injected 503`, `injected hang`.
QString injectedWords(Status status);
/// `total 3 s`
QString totalOfJob(const JobState &job);
/// How it ended, the most important clause first: `failed (500)`, `reply 2 s`, `wait 1 s`
QStringList endOfJob(const JobState &job);

} // namespace qs
