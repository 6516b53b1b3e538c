#pragma once

#include "json.h"

#include <map>

namespace qs {

/// The few values of one entry of a HAR file that an import needs, and what they mean.
class HarEntry
{
public:
    /// Whether to `set` the member of this name, such as `request.url`.
    static bool needs(const std::string &name);
    void set(const std::string &name, Json value) { m_values[name] = std::move(value); }
    void addRequestHeader(const std::string &name, const std::string &value);

    QString url() const { return textOf("request.url").trimmed(); }
    QString method() const { return textOf("request.method"); }
    /// Throws if it has none.
    Time start() const;
    int status() const;
    double bodyBytes() const;
    /// Unset if it does not say.
    std::optional<bool> isHttp1() const;

    /// Waited inside the browser.
    double blockedMs() const;
    /// From then on, sending included.
    double serviceMs() const;
    double sendingMs() const;

    bool isAborted() const;
    bool isFromCache() const;
    bool isPreflight() const;
    /// The page asked its service worker, whose own request, if it made one, is another entry.
    bool isFromWorker() const { return isTrue("response._fetchedViaServiceWorker"); }
    bool workerUsedNetwork() const
    {
        return textOf("response._serviceWorkerResponseSource") == u"network";
    }

private:
    QString textOf(const char *name) const;
    /// 0 for what is missing, and for -1, which means "does not apply".
    double amountOf(const char *name) const;
    bool isTrue(const char *name) const;
    bool isAllBlocked() const;

    std::map<std::string, Json> m_values;
    double m_contentLength = 0;
    bool m_hasPreflightHeader = false;
};

} // namespace qs
