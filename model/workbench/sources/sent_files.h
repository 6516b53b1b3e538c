#pragma once

#include "unsent_files.h"

namespace qs {

/// The files of a source that sends some, and the way to send one again.
class SentFiles
{
public:
    virtual ~SentFiles() = default;

    virtual QString nameOf(JobId file) const = 0;
    virtual bool reads(const QString &path) const = 0;
    virtual const UnsentFiles &unsent() const = 0;
    virtual bool canRetry(std::int64_t files) const = 0;
    /// Sends those of `files` again that have failed or were cancelled.
    virtual void retry(const std::vector<JobId> &files, Time now) = 0;
};

} // namespace qs
