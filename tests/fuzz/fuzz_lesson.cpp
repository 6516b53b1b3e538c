#include "fuzzing.h"
#include "lesson.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    return qs::test::fuzzFile(data, size, [](const QString &path) {
        qs::test::requireRoundTrip(qs::loadLesson(path).exercise.start);
    });
}
