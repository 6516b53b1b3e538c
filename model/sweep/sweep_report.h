#pragma once

#include "sweep.h"
#include "sweep_table.h"

namespace qs {

/// How fields are named: `client.limit` for those who type it, or `Limit`.
enum class FieldNames : std::uint8_t { Paths, Labels };

SweepTable tabulateSweep(const Sweep &sweep, FieldNames names = FieldNames::Paths);
Json sweepToJson(const Sweep &sweep);

} // namespace qs
