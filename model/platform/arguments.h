#pragma once

#include <QStringList>

namespace qs::platform {

/// The program's arguments, as their user meant them. It needs a `QCoreApplication`.
QStringList commandArguments();
/// The paths that an argument stands for. Where shells leave `*` and `?` to the program, those that
/// it matches, if any; and else itself.
QStringList expandWildcards(const QString &argument);

} // namespace qs::platform
