#pragma once

#include "destination.h"
#include "scenario.h"
#include "upload_files.h"

#include <QStringList>
#include <QUrl>

namespace qs {

class ResumeLog;

/// What the user asks to have uploaded.
struct UploadOrder
{
    Destination destination;
    QStringList paths;
    std::optional<QString> logPath = {};
    OutwardLinks links = OutwardLinks::LeftOut;

    /// The files and folders that it names, the log and the certificates among them.
    QStringList inputs() const
    {
        return paths + QStringList{destination.caFile, logPath.value_or(QString())};
    }
};

/// File number N is job number N.
struct Upload
{
    std::vector<UploadFile> files;
    Destination destination;
    std::shared_ptr<ResumeLog> log = {}; ///< If set, it gets each file that is confirmed.
    QStringList leftOut = {};            ///< As in `FileList`.
    bool hasOutwardLinks = false;
    QStringList notes = {};  ///< For the user: what is hidden, and what is skipped.
    QStringList inputs = {}; ///< Those of its order.

    /// Whether `path` is one of the files to send, or of those that are read to send them.
    bool reads(const QString &path) const;
};

/// Lists and checks the files, and leaves out those that the resume log, if any, has as confirmed.
/// It writes nothing: the log's `doubt` must be settled, and the log begun, before a file is sent.
/// Throws an `InputError`.
Upload prepareUpload(const UploadOrder &order, const Progress &progress = {});

/// Throws an `InputError` if the destination would get two of the files under one name, or
/// cannot take one.
void checkNames(const Destination &destination, const std::vector<UploadFile> &files);

/// `settings` with one job for each file, and no commands. Toward a real server, the settings of
/// the modelled network and server are dropped too, and the parts are the destination's.
Scenario uploadScenario(const Upload &upload, Scenario settings);

} // namespace qs
