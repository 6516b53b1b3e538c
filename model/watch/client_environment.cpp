#include "client_environment.h"

namespace qs {

QProcessEnvironment environmentOfClient(const QUrl &url)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(QStringLiteral("QUEUESCOPE_URL"), url.toString());
    // curl and Python would send even these requests to a proxy.
    const QString lower = QStringLiteral("no_proxy");
    QStringList direct = environment.value(lower, environment.value(lower.toUpper()))
                             .split(u',', Qt::SkipEmptyParts);
    if (!direct.contains(u"*"))
        direct << url.host();
    environment.insert(lower, direct.join(u','));
    environment.insert(lower.toUpper(), direct.join(u','));
    return environment;
}

} // namespace qs
