#include "s3_document.h"

#include <QXmlStreamReader>

namespace qs {

// S3 sends spaces to keep a connection alive, and some stores do so before the XML declaration.
S3Document S3Document::of(const QByteArray &body)
{
    S3Document document;
    const QByteArray text = body.trimmed();
    QXmlStreamReader xml(text);
    if (!text.startsWith('<') || text.contains("<!DOCTYPE") || !xml.readNextStartElement())
        return document;
    document.root = xml.name().toString();
    while (xml.readNextStartElement()) {
        const QString name = xml.name().toString();
        const QString value = xml.readElementText(QXmlStreamReader::SkipChildElements);
        if (!xml.hasError())
            document.values.insert(name, value.trimmed());
    }
    return document;
}

QString S3Document::errorCode() const
{
    const QString code = value("Code");
    return root == u"Error" && !code.isEmpty() && code.front().isLetter() ? code : QString();
}

QString S3Document::errorText() const
{
    const QString message = value("Message");
    return message.isEmpty() ? errorCode() : errorCode() + QLatin1String(": ") + message;
}

bool S3Document::isTransientError() const
{
    return QStringLiteral("SlowDown RequestTimeout InternalError ServiceUnavailable BadDigest "
                          "IncompleteBody OperationAborted ConditionalRequestConflict")
        .split(u' ')
        .contains(errorCode());
}

} // namespace qs
