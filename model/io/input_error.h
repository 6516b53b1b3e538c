#pragma once

#include "tr.h"

#include <stdexcept>

namespace qs {

/// Something that a user gave cannot be used. The message names the place and the cause.
class InputError : public std::runtime_error
{
public:
    explicit InputError(const QString &message) : std::runtime_error(message.toStdString()) {}
    InputError(const QString &place, const QString &cause)
        : InputError(place.isEmpty() ? cause : Tr::tr("%1: %2").arg(place, cause))
    {}

    QString message() const { return QString::fromUtf8(what()); }
};

/// Runs `work`, and names `place` in any error that it throws.
template <typename Work>
auto within(const QString &place, Work work)
{
    try {
        return work();
    } catch (const InputError &error) {
        throw InputError(place, error.message());
    }
}

} // namespace qs
