#pragma once

#include "spans.h"

namespace qs {

/// Adds the spans in `view` of the parts that the event at `planned` began, up to `moment`, whose
/// position is given too. Each has its lane; too many to tell apart are one span, and the failures.
void addPartSpans(std::vector<Span> &spans, const Trace &trace, Position planned, Time moment,
                  Position position, const SpanView &view);

} // namespace qs
