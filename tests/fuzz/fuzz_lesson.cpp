#include "fuzzing.h"
#include "json_mutator.h"
#include "lesson.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    return qs::test::fuzzFile(data, size, [](const QString &path) {
        qs::test::requireRoundTrip(qs::loadLesson(path).exercise.start);
    });
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size,
                                               std::size_t room, unsigned seed)
{
    return qs::test::mutateJson(data, size, room, seed, false);
}
