#pragma once

#include <QHash>
#include <QString>

namespace qs {

/// The XML of an answer from S3, as far as it is well formed.
struct S3Document
{
    QString root;
    QHash<QString, QString> values; ///< Of the root's children.

    static S3Document of(const QByteArray &body);

    QString value(const char *name) const { return values.value(QLatin1String(name)); }
    /// Such as `SlowDown`. Empty unless it is an error.
    QString errorCode() const;
    /// The code, and any message.
    QString errorText() const;
    /// Whether it is an error after which the same request may succeed.
    bool isTransientError() const;
};

} // namespace qs
