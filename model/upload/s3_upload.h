#pragma once

#include "resumable_upload.h"
#include "s3_destination.h"

namespace qs {

/// One PUT, or S3's multipart upload. The place is the upload's id.
class S3Upload final : public ResumableUpload
{
public:
    using ResumableUpload::ResumableUpload;

private:
    bool needsCreation() const override { return !m_layout.isWhole(); }
    bool needsDigests() const override { return true; }
    void create() override;
    void lookUp() override;
    void complete() override;
    void sendPart(AttemptId id, PartNumber part, const QByteArray &md5) override;
    Target removalOf(const QByteArray &place) const override;
    qint64 leastPartBytes() const override { return kMinS3PartBytes; }

    /// Which of the user's headers a request carries, besides those that all do.
    struct Carries
    {
        bool metadata = false;
        bool conditions = false;
    };

    HttpHeaders usersHeaders(Carries carries) const;
    Target signedRequest(const QByteArray &method, const QByteArray &query, HttpHeaders headers,
                         const std::optional<QByteArray> &text = QByteArray()) const;
    void readCompletion(const TransferEnd &end);
    /// The upload is gone: it has been completed, or forgotten.
    void lookForObject(const TransferEnd &gone);
    TransferEnd explained(TransferEnd end) const;
};

} // namespace qs
