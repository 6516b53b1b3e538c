#pragma once

#include <QByteArrayList>
#include <QString>

namespace qs {

/// The words of one command, as a POSIX shell or the Windows command prompt would pass them on. It
/// ends at a pipe or a redirection. Nothing is run or expanded: a variable is an `InputError`, as
/// is a quote that is never closed.
QByteArrayList shellWords(const QString &command);

} // namespace qs
