#pragma once

#include "progress.h"
#include "scenario.h"

#include <QStringList>

namespace qs {

inline constexpr std::int64_t kMaxWorkloadBytes = std::int64_t{1} << 30;
inline constexpr int kMaxWorkloadRequests = 1'000'000;
inline constexpr int kMaxCaptures = 16;

class Trace;

enum class Arrivals : std::uint8_t {
    Auto,     ///< `Ready` for a closed loop or a watched client, and otherwise `Recorded`.
    Recorded, ///< Each job arrives when its request began.
    Ready,    ///< All are there at 0, and the limit is the concurrency that was recorded.
};

struct Imported
{
    Scenario scenario;
    QStringList notes; ///< What was assumed and skipped; and last, what is known of the server.
};

/// Whether the file is one to import, rather than a scenario.
bool isWorkload(const QString &path);

/// Makes a scenario of a HAR file, a table of requests or a recording. Unset if `progress` cancels.
std::optional<Imported> importWorkload(const QString &path, const Progress &progress = {});
/// The same of one or more captures of one workload: the jobs are those of the first, and the
/// server is fitted to all. `unitMs` is that of the durations in an access log that does not name
/// one.
std::optional<Imported> importWorkloads(const QStringList &paths, Arrivals arrivals,
                                        const Progress &progress = {},
                                        std::optional<double> unitMs = {});
/// The same of the requests that an upload made, or that a watched server got. Throws an
/// `InputError` if none has ended.
std::optional<Imported> importTrace(const Trace &trace, const Progress &progress = {});

} // namespace qs
