#pragma once

#include "endpoint.h"
#include "settings.h"

namespace qs {

enum class Protocol : std::uint8_t {
    Plain, ///< One request for each file.
    Tus,
    S3,
};

struct S3Account
{
    QByteArray keyId;
    QByteArray secretKey;
    QByteArray sessionToken = {};
    QByteArray region = {};
};

inline constexpr std::int64_t kMebibyte = 1 << 20;
inline constexpr std::int64_t kDefaultPartBytes = 8 * kMebibyte;

/// Where files go, and how.
struct Destination : Endpoint
{
    QString field; ///< Empty: the body is the file. Otherwise it is a form with this field.
    /// The form's other fields, or tus's metadata. `{name}` in a value stands for the file's.
    HttpHeaders fields;
    bool makesFolders = false; ///< With WebDAV's MKCOL.
    bool detectsType = false;  ///< A body that is no form has the file's own media type.
    Time stallTimeout = std::chrono::seconds(60);
    Protocol protocol = Protocol::Plain;
    PartSettings parts; ///< On for tus and S3 alone.
    S3Account account;
    // Of S3, as they were typed. The URL has them too.
    QString bucket;
    QByteArray keyPrefix;

    bool isResumable() const { return protocol != Protocol::Plain; }
};

/// Throws an `InputError`, which never quotes the URL.
void checkDestination(const Destination &destination);

/// Whether each file gets a URL of its own.
bool urlHoldsName(const Destination &destination);

/// Splits `name=value`. Throws an `InputError`, which never quotes the value.
std::pair<QByteArray, QByteArray> parseFormField(const QString &line);
/// With the file's name filled in.
HttpHeaders fieldsFor(const Destination &destination, const QByteArray &name);
/// Whether it is a POST form of S3, which stores the file under its `key` however often it is sent.
bool isSignedForm(const Destination &destination);
/// A credential, or what signs a form for S3. It changes while the destination stays.
bool isSigningField(const QByteArray &name);
/// Those of `secretsOf`, and those of the fields and the account.
QStringList secretsOfDestination(const Destination &destination);

/// What tus and S3 use unless the user sets retries. With them, no repeat can store a file twice.
RetrySettings retriesOfResumableUploads();

} // namespace qs
