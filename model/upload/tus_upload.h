#pragma once

#include "resumable_upload.h"

namespace qs {

/// tus 1.0, with its extensions for creation and termination. The place is the upload's URL.
class TusUpload final : public ResumableUpload
{
public:
    using ResumableUpload::ResumableUpload;

private:
    /// Only to tell later whether the file has changed.
    bool needsDigests() const override { return m_upload.log != nullptr; }
    void create() override;
    void lookUp() override;
    void complete() override;
    void sendPart(AttemptId id, PartNumber part, const QByteArray &md5) override;
    void noteCutPart() override { m_knowsProgress = false; }
    Target removalOf(const QByteArray &place) const override { return requestTo(place, "DELETE"); }

    static Target requestTo(const QByteArray &url, const QByteArray &method);
    QByteArray metadata() const;
    void readCreation(const TransferEnd &end);
    void readOffset(const TransferEnd &end);
    Target patchAtOffset() const;
    void readPatch(AttemptId id, PartNumber part, const TransferEnd &end);

    qint64 m_offset = 0;                  ///< As the server last told it.
    std::optional<TransferEnd> m_refusal; ///< Of the last part, unless that has succeeded since.
};

} // namespace qs
