#pragma once

#include <QTemporaryDir>

namespace qs {

/// Throws an `InputError` if the system's temporary folder is missing, or too full for a program.
void checkTemporaryFolder();

/// A new folder in it. Throws an `InputError`.
QTemporaryDir makeTemporaryFolder();

} // namespace qs
