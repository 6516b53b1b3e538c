#pragma once

#include <functional>

namespace qs {

/// Long work tells this the fraction that is done, and stops when it answers false.
using Progress = std::function<bool(double)>;

} // namespace qs
