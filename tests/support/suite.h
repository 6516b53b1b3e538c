#pragma once

#include <QTest>

#include <functional>
#include <memory>

namespace qs::test {

using SuiteMaker = std::function<std::unique_ptr<QObject>()>;

bool addSuite(const char *file, SuiteMaker make);

/// Runs the suite that the first argument names, or all of them. Qt Test gets the other arguments.
int runSuites(QStringList arguments);

} // namespace qs::test

/// Makes the class the suite NAME of its program, where the file is tst_NAME.cpp.
#define QS_SUITE(Class)                                                                            \
    [[maybe_unused]] const bool registered##Class =                                                \
        qs::test::addSuite(__FILE__, [] { return std::make_unique<Class>(); })
