#include "webdav_folders.h"

namespace qs {

namespace {

/// `/a/` for both `/a/b` and `/a/b/`.
QString folderAbove(const QString &path)
{
    return path.left(path.lastIndexOf(u'/', -2) + 1);
}

} // namespace

WebDavFolders::WebDavFolders(const Destination &destination) : m_base(urlFor(destination, {}))
{
    m_base.setPath(folderAbove(urlFor(destination, "a").path(QUrl::FullyEncoded)),
                   QUrl::TolerantMode);
}

WebDavFolders::Step WebDavFolders::nextStep(const QUrl &url)
{
    return stepFor(folderAbove(url.path(QUrl::FullyEncoded)));
}

// A tree is made from the top down. The folders of the URL itself mostly exist and may be closed to
// us, so they are tried from the bottom up, and only as far as needed.
WebDavFolders::Step WebDavFolders::stepFor(const QString &path)
{
    if (path.size() <= 1)
        return {};
    const Folder known = m_folders.value(path);
    if (known.state == State::Settled)
        return {.refusal = known.refusal};
    if (known.state == State::Asked)
        return {Step::Wait};

    const QString base = m_base.path(QUrl::FullyEncoded);
    const bool parentFirst = known.parentFirst || (path != base && path.startsWith(base));
    const Step parent = parentFirst ? stepFor(folderAbove(path)) : Step();
    if (parent.kind != Step::SendFile)
        return parent;
    m_folders.insert(path, {State::Asked, parentFirst, parent.refusal});
    QUrl folder = m_base;
    folder.setPath(path, QUrl::TolerantMode);
    return {Step::MakeFolder, folder};
}

bool WebDavFolders::noteAnswer(const QUrl &folder, Status status)
{
    constexpr int kExists = 405;
    constexpr int kNoParent = 409;
    Folder &known = m_folders[folder.path(QUrl::FullyEncoded)];
    known.state = State::Unknown;
    if (isRetried(status) || (!isHttp(status) && status != Status::BadRedirect))
        return false;
    if (code(status) == kNoParent && !std::exchange(known.parentFirst, true))
        return true;

    // A server may refuse to make a folder that it has, so its files are sent all the same.
    known.state = State::Settled;
    if (isSuccess(status) || code(status) == kExists)
        known.refusal = Status::None;
    else if (code(status) != kNoParent || known.refusal == Status::None)
        known.refusal = status;
    return true;
}

} // namespace qs
