#pragma once

#include "http_answer.h"
#include "ids.h"

#include <functional>

namespace qs {

/// What an attempt's answer says beyond its status. It is shown, but is no event, and so is in no
/// saved file.
struct FileAnswer
{
    JobId file = JobId::None;
    HttpVersion version = HttpVersion::Unknown;
    QString message = {}; ///< As in `HttpAnswer`.
    /// In place of the rest, at any time: a sentence to follow the file's name.
    QString note = {};
};

/// Is called before the events that tell of the attempt's end.
using FileAnswerSink = std::function<void(const FileAnswer &)>;

} // namespace qs
