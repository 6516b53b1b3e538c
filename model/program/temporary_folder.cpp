#include "temporary_folder.h"

#include "input_error.h"
#include "native_paths.h"
#include "platform.h"

#include <QDir>

#include <filesystem>

namespace qs {
namespace {

InputError badTemporaryFolder(const QString &cause)
{
    const char *variable = platform::temporaryFolderVariable();
    return InputError(
        Tr::tr("A program needs the temporary folder, but %1 %2. Mend that, or set "
               "%3 to another folder.")
            .arg(qEnvironmentVariable(variable, QDir::tempPath()), cause, QLatin1String(variable)));
}

} // namespace

// For a TMPDIR that does not exist, Qt would make its folders in the root.
void checkTemporaryFolder()
{
    constexpr std::uintmax_t kMinBytes = 1 << 20;
    std::error_code error;
    const std::filesystem::space_info space =
        std::filesystem::space(filePathOf(QDir::tempPath()), error);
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
