#pragma once

#include "status.h"
#include "upload.h"

#include <QHash>

namespace qs {

/// Which folders a WebDAV server is known to have, and which to make next. It sends nothing itself.
class WebDavFolders
{
public:
    struct Step
    {
        enum Kind : std::uint8_t { SendFile, MakeFolder, Wait };

        Kind kind = SendFile;
        QUrl folder = {};
        /// For `SendFile`: how the server refused to make the file's folder, if it did.
        Status refusal = Status::None;
    };

    explicit WebDavFolders(const Destination &destination);

    /// What must happen next for the file at `url`. Each `MakeFolder` is owed a `noteAnswer`.
    Step nextStep(const QUrl &url);
    /// Returns false if the attempt that asked should fail with `status`. The next file asks anew.
    bool noteAnswer(const QUrl &folder, Status status);

private:
    enum class State : std::uint8_t { Unknown, Asked, Settled };

    struct Folder
    {
        State state = State::Unknown;
        bool parentFirst = false;
        Status refusal = Status::None;
    };

    Step stepFor(const QString &path);

    QUrl m_base;                      ///< The folder that the URL itself names.
    QHash<QString, Folder> m_folders; ///< By encoded path, which ends in a slash.
};

} // namespace qs
