#pragma once

#include "sweep.h"
#include "sweep_table.h"

namespace qs {

SweepTable tabulateSweep(const Sweep &sweep);
Json sweepToJson(const Sweep &sweep);

} // namespace qs
