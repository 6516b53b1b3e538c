#include "temporary_folder.h"

#include "input_error.h"

#include <QDir>

#include <filesystem>

namespace qs {
namespace {

InputError badTemporaryFolder(const QString &cause)
{
    return InputError(Tr::tr("A program needs the temporary folder, but %1 %2. Mend that, or set "
                             "TMPDIR to another folder.")
                          .arg(qEnvironmentVariable("TMPDIR", QDir::tempPath()), cause));
}

} // namespace

// For a TMPDIR that does not exist, Qt would make its folders in the root.
void checkTemporaryFolder()
{
    constexpr std::uintmax_t kMinBytes = 1 << 20;
    std::error_code error;
    const std::filesystem::space_info space =
        std::filesystem::space(QDir::tempPath().toStdString(), error);
    if (error)
        throw badTemporaryFolder(Tr::tr("does not exist"));
    if (space.available < kMinBytes)
        throw badTemporaryFolder(Tr::tr("is full"));
}

QTemporaryDir makeTemporaryFolder()
{
    checkTemporaryFolder();
    QTemporaryDir folder;
    if (!folder.isValid())
        throw badTemporaryFolder(Tr::tr("cannot be written to (%1)").arg(folder.errorString()));
    return folder;
}

} // namespace qs
