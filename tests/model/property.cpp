#include "property.h"

#include <QRandomGenerator>

namespace qs::test {

#if __has_include(<rapidcheck.h>)

int pickBetween(int low, int high)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

bool holdsForAny(const std::function<QString()> &pick,
                 const std::function<void(const QString &)> &property)
{
    if (qEnvironmentVariableIsEmpty("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=400");
    return rc::check([&] {
        const std::string words = *rc::gen::exec([&] { return pick().toStdString(); });
        property(QString::fromStdString(words));
    });
}

#else

int pickBetween(int low, int high)
{
    static QRandomGenerator draws(1);
    return draws.bounded(low, high + 1);
}

bool holdsForAny(const std::function<QString()> &pick,
                 const std::function<void(const QString &)> &property)
{
    for (int count = 0; count < 400; ++count) {
        const QString words = pick();
        try {
            property(words);
        } catch (const std::exception &error) {
            qWarning("%s fails for %s", error.what(), qPrintable(words));
            return false;
        }
    }
    return true;
}

#endif

} // namespace qs::test
