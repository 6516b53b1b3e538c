#pragma once

#include "status.h"
#include "timebase.h"

#include <QByteArray>

#include <optional>

namespace qs {

/// What a request's `?delay_ms=` and `?status=` ask of the modelled server.
struct AskedAnswer
{
    std::optional<Time> delay;
    Status status = Status::None;
    QByteArray complaint; ///< About a value that is not allowed.
};

/// `target` is a path, perhaps with a query.
AskedAnswer askedAnswerOf(const QByteArray &target);

} // namespace qs
