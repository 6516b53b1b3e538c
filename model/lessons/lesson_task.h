#pragma once

#include "lesson_node.h"
#include "timeline.h"

namespace qs {

/// What a code page with a `check` asks of a program. Throws an `InputError`.
GradedTask readGradedTask(const LessonNode &page, const Scenario &scene);

} // namespace qs
