#pragma once

#include "program.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace qs {

/// The files beside or below a program's own that it imports, directly or through one another,
/// relative to its folder. They are found by reading, so nothing runs. A file for which
/// `isLeftOut` is true does not count, and is not read.
std::vector<std::filesystem::path>
ownImportsOf(const Program &program,
             const std::function<bool(const std::filesystem::path &)> &isLeftOut = {});

} // namespace qs
