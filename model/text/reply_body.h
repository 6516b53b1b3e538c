#pragma once

#include "status.h"
#include "timebase.h"

#include <QByteArray>

namespace qs {

/// What the modelled server answers, live or simulated: `OK,from /7 after 1234ms`.
inline QByteArray replyBody(const QByteArray &path, Status status, Time service)
{
    return (isSuccess(status) ? "OK,from " : "error,from ") + path + " after "
           + QByteArray::number(qRound64(toMs(service))) + "ms";
}

} // namespace qs
