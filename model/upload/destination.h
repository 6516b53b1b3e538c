#pragma once

#include "endpoint.h"
#include "timebase.h"

namespace qs {

/// Where files go, and how.
struct Destination : Endpoint
{
    QString field; ///< Empty: the body is the file. Otherwise it is a form with this field.
    bool makesFolders = false; ///< With WebDAV's MKCOL.
    bool detectsType = false;  ///< A body that is no form has the file's own media type.
    Time stallTimeout = std::chrono::seconds(60);
};

/// Throws an `InputError`, which never quotes the URL.
void checkDestination(const Destination &destination);

/// Whether each file gets a URL of its own.
bool urlHoldsName(const Destination &destination);

} // namespace qs
