#pragma once

#include <QString>

namespace qs {

// Recognises formats that cannot be imported. Each function says what the file is and how to get a
// supported one, or returns nothing if it does not know the file.

/// By its first bytes.
QString otherBinaryFormat(const QByteArray &head);
/// By its first lines.
QString otherTextFormat(const QString &head);

} // namespace qs
