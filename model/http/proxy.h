#pragma once

#include <QNetworkProxy>
#include <QProcessEnvironment>
#include <QUrl>

#include <optional>

namespace qs {

/// The proxy that `http_proxy` and its kin name for `url`, which may be `NoProxy`; unset if they
/// say nothing. Qt reads them too, but goes direct whenever it does not understand one.
/// Throws an `InputError` for a proxy that cannot be used, which never quotes the value.
std::optional<QNetworkProxy> proxyFromEnvironment(const QUrl &url,
                                                  const QProcessEnvironment &environment);

/// The environment's proxy, or else the system's. Throws an `InputError`.
QNetworkProxy proxyFor(const QUrl &url);

} // namespace qs
