#pragma once

#include <QStringList>

namespace qs {

/// How much of a body is searched for the message.
inline constexpr qsizetype kMaxErrorBytes = qsizetype{16} * 1024;

struct ErrorAnswer
{
    int status = 0;
    QString reasonPhrase;
    QByteArray startOfBody;
};

/// What the server says is wrong, as one short line: from JSON, XML, a web page or plain text.
/// Empty if the body only repeats the status, or is not text. Each of `secrets` is blanked out.
QString errorMessageOf(const ErrorAnswer &answer, const QStringList &secrets = {});

} // namespace qs
