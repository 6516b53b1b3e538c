#pragma once

#include <QByteArray>
#include <QList>

#include <optional>

namespace qs {

/// Names and values, in order. A name may come more than once.
using HttpHeaders = QList<std::pair<QByteArray, QByteArray>>;

/// Of the first that has this name, in any letter case.
inline std::optional<QByteArray> valueOfHeader(const HttpHeaders &headers, QByteArrayView name)
{
    for (const auto &[given, value] : headers) {
        if (given.compare(name, Qt::CaseInsensitive) == 0)
            return value;
    }
    return std::nullopt;
}

} // namespace qs
