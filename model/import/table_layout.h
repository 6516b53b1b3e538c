#pragma once

#include "capture.h"

#include <array>

namespace qs {

/// What a column can mean. The first three hold amounts. Those from `Kind` on only help to tell
/// which rows are requests, or tell of the whole file.
enum class Column : std::uint8_t {
    Duration,
    Start,
    Size,
    Priority,
    Status,
    Name,
    Url,
    Code,
    Kind,
    Thread,
    Users
};

inline constexpr std::size_t kColumnKinds = static_cast<std::size_t>(Column::Users) + 1;

enum class Dialect : std::uint8_t { Plain, JMeter, K6, Hey, Oha, Nginx };

/// Where a table's header is, and what its columns mean.
struct TableLayout
{
    struct Place
    {
        std::size_t index = 0;
        QString heading;
        std::optional<double> unit =
            {}; ///< Milliseconds or bytes, if the heading or the tool says.
    };

    /// From the first rows. Throws if none of them is a header with a duration, unless they are
    /// JMeter's.
    static TableLayout find(std::string_view head);

    const std::optional<Place> &operator[](Column column) const
    {
        return places.at(static_cast<std::size_t>(column));
    }

    Dialect dialect = Dialect::Plain;
    char separator = ',';
    std::int64_t headerRow = 0; ///< 0 if the file has none.
    std::vector<std::string> header;
    std::array<std::optional<Place>, kColumnKinds> places;
};

} // namespace qs
