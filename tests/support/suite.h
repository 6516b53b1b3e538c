#pragma once

#include <QTest>

#include <functional>
#include <memory>

namespace qs::test {

#ifdef Q_OS_WIN
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

using SuiteMaker = std::function<std::unique_ptr<QObject>()>;

bool addSuite(const char *file, SuiteMaker make);

/// Runs the suite that the first argument names, or all of them. Qt Test gets the other arguments.
int runSuites(QStringList arguments);

} // namespace qs::test

#define QS_SKIP_ON_WINDOWS(reason)                                                                 \
    if (qs::test::kIsWindows)                                                                      \
    QSKIP(reason)

/// Makes the class the suite NAME of its program, where the file is tst_NAME.cpp.
#define QS_SUITE(Class)                                                                            \
    [[maybe_unused]] const bool registered##Class =                                                \
        qs::test::addSuite(__FILE__, [] { return std::make_unique<Class>(); })
