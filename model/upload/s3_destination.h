#pragma once

#include "destination.h"

#include <QProcessEnvironment>

namespace qs {

inline constexpr std::int64_t kMinS3PartBytes = 5 * kMebibyte;
inline constexpr std::int64_t kMaxS3PartBytes = 5120 * kMebibyte;
inline constexpr int kDefaultS3PartsAtOnce = 4;

bool isS3Url(const QString &url);
/// From the variables that Amazon's own tools read. What is not set stays empty.
S3Account s3AccountIn(const QProcessEnvironment &environment);
QString s3EndpointIn(const QProcessEnvironment &environment);

/// Turns a destination whose URL is `s3://BUCKET/PREFIX` into the addresses of its objects at
/// `endpoint`, or at Amazon if that is empty. Throws an `InputError`, which quotes no key.
void aimAtS3(Destination &destination, const QString &endpoint, S3Account account);

/// Why S3 cannot take a file of this name and size; empty if it can.
QString whyNoS3Object(const Destination &destination, const QByteArray &name, qint64 size);

} // namespace qs
