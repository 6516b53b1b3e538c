#include "arguments.h"

#include <QCoreApplication>

namespace qs::platform {

QStringList commandArguments()
{
    return QCoreApplication::arguments();
}

QStringList expandWildcards(const QString &argument)
{
    return {argument};
}

} // namespace qs::platform
