#pragma once

#include <QProcessEnvironment>
#include <QUrl>

namespace qs {

/// Ours, for a program that is to send its requests to `url`, which it gets as `QUEUESCOPE_URL`.
QProcessEnvironment environmentOfClient(const QUrl &url);

} // namespace qs
