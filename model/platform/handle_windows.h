#pragma once

#include <memory>

// In this order, or the second would bring an older version of the first.
// clang-format off
#include <winsock2.h>
#include <windows.h>
// clang-format on

namespace qs::platform {

struct HandleCloser
{
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, HandleCloser>;

/// Empty for either of the values by which Windows reports a failure.
inline Handle ownHandle(HANDLE handle)
{
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

} // namespace qs::platform
