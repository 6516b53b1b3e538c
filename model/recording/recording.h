#pragma once

#include "file_format.h"
#include "progress.h"
#include "run_end.h"
#include "trace.h"

#include <QIODevice>

namespace qs {

/// A run as it was. The format stands in docs/exports.md.
struct Recording
{
    std::shared_ptr<Trace> trace;
    RunEnd end;
    bool live = false;
    std::uint32_t version = 0; ///< Of the file that it was read from.
};

/// Throws an `InputError` that names the path if the file is damaged, newer or too large.
Recording loadRecording(const QString &path);
/// Unset if `progress` cancels.
std::optional<Recording> loadRecording(const QString &path, const Progress &progress);

/// Throws if the run is beyond the limits within which a recording opens.
void writeRecording(QIODevice &device, const Trace &trace, const RunEnd &end, bool live);

} // namespace qs
