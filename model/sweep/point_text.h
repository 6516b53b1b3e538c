#pragma once

#include "sweep.h"
#include "sweep_table.h"

namespace qs {

/// A phrase for each value of the point, such as `10 at once` and `1 retry`.
QStringList describeValues(const Sweep &sweep, const SweepTable &table, std::size_t point);

} // namespace qs
