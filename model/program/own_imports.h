#pragma once

#include "program.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace qs {

struct ImportScope
{
    /// In this folder, any file that a string names counts too, such as one that the program reads.
    std::filesystem::path dataFolder = {};
    /// Such a file does not count, and is not read.
    std::function<bool(const std::filesystem::path &)> isLeftOut = {};
};

/// The user's own files that a program imports, directly or through one another, by their full
/// paths. They are found by reading, so nothing runs.
std::vector<std::filesystem::path> ownImportsOf(const Program &program,
                                                const ImportScope &scope = {});

} // namespace qs
