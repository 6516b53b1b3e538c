#pragma once

#include "sent_files.h"
#include "traffic_source.h"
#include "upload.h"
#include "upload_progress.h"

namespace qs {

/// Real files on their way to a server.
class UploadSource final : public TrafficSource, public SentFiles
{
public:
    /// With the client of `settings`, and for the embedded server also its network and server.
    UploadSource(const std::shared_ptr<const Upload> &upload, const Scenario &settings);

    Capabilities capabilities() const override;
    SourceTexts texts() const override;
    std::optional<TrafficStatus> status(Time now) const override;
    QString failureText(const QString &cause) const override;
    QString serverMessage(JobId job, Status status) const override
    {
        return m_unsent.messageOf(job, status);
    }
    SentFiles *files() override { return this; }
    /// A limit is cut down to the connections that there is room for, which it would else end on.
    void obey(const Command &command) override;
    std::unique_ptr<Source> repeat(const Scenario &settings) const override;

    QString nameOf(JobId file) const override { return m_upload->files[indexOf(file)].name; }
    bool reads(const QString &path) const override { return m_upload->reads(path); }
    const UnsentFiles &unsent() const override { return m_unsent; }
    bool canRetry(std::int64_t files) const override;
    void retry(const std::vector<JobId> &files, Time now) override;

    /// What was left out of an upload, and why.
    static QString notesOn(const Upload &upload);

private:
    void record(const Event &event) override;
    void noteFileAnswer(const FileAnswer &answer) override;
    QString whereFilesGo() const;
    bool goesToEmbeddedServer() const { return m_upload->destination.url.isEmpty(); }
    QString questionBeforeEnding() const;
    std::int64_t confirmedFiles() const { return trace().series(Gauge::Ok).latest(); }
    QString confirmedText() const;
    /// What becomes of the parts of unfinished files; empty unless they go to tus or S3.
    QString fateOfParts() const;

    std::shared_ptr<const Upload> m_upload;
    QString m_notes;
    QStringList m_latestNotes; ///< About files that go on, or start again.
    UploadProgress m_progress;
    UnsentFiles m_unsent;
    HttpVersion m_version = HttpVersion::Unknown; ///< Of the latest answer.
};

} // namespace qs
