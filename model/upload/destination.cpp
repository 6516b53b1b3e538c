#include "destination.h"

namespace qs {

void checkDestination(const Destination &destination)
{
    checkEndpoint(destination);
    if (destination.method != "POST" && destination.method != "PUT")
        throw InputError(Tr::tr("the method must be POST or PUT"));
    if (destination.makesFolders && destination.method != "PUT")
        throw InputError(Tr::tr("WebDAV takes each file by PUT"));
    if (destination.makesFolders && !destination.field.isEmpty())
        throw InputError(Tr::tr("WebDAV takes each file as it is, and not in a form"));
    if (destination.makesFolders && destination.url.isEmpty())
        throw InputError(Tr::tr("WebDAV needs the URL of a server"));
    if (destination.countOfHeader("Content-Type") > 0 && !destination.field.isEmpty())
        throw InputError(Tr::tr("a form has its own Content-Type, which cannot be set"));
    if (destination.countOfHeader("Content-Type") > 0 && destination.detectsType)
        throw InputError(Tr::tr("Content-Type can be set or detected, but not both"));
    if (destination.stallTimeout <= Time())
        throw InputError(Tr::tr("the time allowed without progress must be more than 0"));
}

bool urlHoldsName(const Destination &destination)
{
    return urlFor(destination, "a") != urlFor(destination, "b");
}

} // namespace qs
