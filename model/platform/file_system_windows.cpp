#include "file_system.h"

#include "handle_windows.h"

#include <QDir>
#include <QRegularExpression>

namespace qs::platform {

namespace fs = std::filesystem;

namespace {

QString textOf(const fs::path &path)
{
    return QString::fromStdWString(path.native());
}

/// `fill` gets a buffer and its size. It returns the length written, or the size that it needs.
template <typename Fill>
std::wstring textFrom(const Fill &fill)
{
    std::wstring text(MAX_PATH, L'\0');
    DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length >= text.size()) {
        text.resize(length);
        length = fill(text.data(), length);
    }
    text.resize(length);
    return text;
}

std::error_code lastError()
{
    const DWORD cause = GetLastError();
    const bool isRefused = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION;
    return std::make_error_code(isRefused ? std::errc::permission_denied
                                          : std::errc::no_such_file_or_directory);
}

/// Opens a file or a folder only to ask about it, which hinders no other program.
Handle openToAsk(const fs::path &path, DWORD flags = 0)
{
    return ownHandle(CreateFileW(pathToOpen(path).c_str(), FILE_READ_ATTRIBUTES,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                 OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

std::optional<BY_HANDLE_FILE_INFORMATION> factsOf(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts{};
    if (GetFileType(file) != FILE_TYPE_DISK || GetFileInformationByHandle(file, &facts) == FALSE)
        return std::nullopt;
    return facts;
}

bool hasAttribute(const fs::path &path, DWORD attribute)
{
    const DWORD attributes = GetFileAttributesW(pathToOpen(path).c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

} // namespace

std::string bytesOf(const fs::path &path)
{
    return QDir::fromNativeSeparators(textOf(path)).toStdString();
}

fs::path pathOfBytes(std::string_view bytes)
{
    return QString::fromUtf8(bytes).toStdWString();
}

fs::path absolutePath(const fs::path &path)
{
    return textFrom([&](wchar_t *text, DWORD size) {
        return GetFullPathNameW(path.c_str(), size, text, nullptr);
    });
}

fs::path normalPath(const fs::path &path)
{
    return absolutePath(path);
}

fs::path realPath(const fs::path &path, std::error_code &error)
{
    const Handle file = openToAsk(path);
    if (!file) {
        error = lastError();
        return {};
    }
    error.clear();
    const std::wstring real = textFrom([&](wchar_t *text, DWORD size) {
        return GetFinalPathNameByHandleW(file.get(), text, size, 0);
    });
    constexpr std::wstring_view kShare = LR"(\\?\UNC\)";
    constexpr std::wstring_view kDrive = LR"(\\?\)";
    if (real.starts_with(kShare))
        return LR"(\\)" + real.substr(kShare.size());
    // Some drives, such as one in memory, cannot tell.
    return real.starts_with(kDrive) ? fs::path(real.substr(kDrive.size())) : absolutePath(path);
}

fs::path placeOf(const fs::path &path)
{
    const fs::path full = absolutePath(path);
    std::error_code error;
    fs::path real = realPath(full, error);
    if (error && full.has_relative_path())
        real = placeOf(full.parent_path()) / full.filename();
    else if (error)
        real = full;
    return textOf(real).toUpper().toStdWString();
}

std::vector<fs::path> entriesOf(const fs::path &folder, std::error_code &error)
{
    std::vector<fs::path> entries;
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileW((pathToOpen(folder) / L"*").c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        // Only an empty drive lacks even `.` and `..`.
        error = GetLastError() == ERROR_FILE_NOT_FOUND ? std::error_code() : lastError();
        return entries;
    }
    for (BOOL more = TRUE; more != FALSE; more = FindNextFileW(search, &entry)) {
        if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..")
            entries.push_back(folder / name);
    }
    error = GetLastError() == ERROR_NO_MORE_FILES ? std::error_code()
                                                  : std::make_error_code(std::errc::io_error);
    FindClose(search);
    return entries;
}

fs::file_type typeOf(const fs::path &path, std::error_code &error)
{
    const Handle file = openToAsk(path);
    error = file ? std::error_code() : lastError();
    if (error)
        return error == std::errc::permission_denied ? fs::file_type::none
                                                     : fs::file_type::not_found;
    const auto facts = factsOf(file.get());
    if (!facts)
        return fs::file_type::unknown;
    return (facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? fs::file_type::directory
                                                                     : fs::file_type::regular;
}

std::int64_t sizeOf(const fs::path &path, std::error_code &error)
{
    const Handle file = openToAsk(path);
    error = file ? std::error_code() : lastError();
    const auto facts = factsOf(file.get());
    if (facts && (facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0)
        return (std::int64_t{facts->nFileSizeHigh} << 32) + facts->nFileSizeLow;
    if (!error)
        error = std::make_error_code(std::errc::not_supported);
    return -1;
}

fs::path pathToOpen(const fs::path &path)
{
    const std::wstring full = absolutePath(path).native();
    if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)"))
        return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

// A file that OneDrive keeps is a reparse point too, but stands for no other name.
bool isLink(const fs::path &path)
{
    if (!hasAttribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    FILE_ATTRIBUTE_TAG_INFO info{};
    const Handle link = openToAsk(path, FILE_FLAG_OPEN_REPARSE_POINT);
    GetFileInformationByHandleEx(link.get(), FileAttributeTagInfo, &info, sizeof info);
    return info.ReparseTag == 0 || IsReparseTagNameSurrogate(info.ReparseTag) != 0;
}

void linkFolder(const fs::path & /*target*/, const fs::path & /*link*/) {}

bool isMarkedHidden(const fs::path &path)
{
    return hasAttribute(path, FILE_ATTRIBUTE_HIDDEN);
}

qint64 modifiedNsOf(const fs::path &path)
{
    constexpr qint64 kTicksFrom1601To1970 = 116'444'736'000'000'000;
    constexpr qint64 kNsPerTick = 100;
    const auto facts = factsOf(openToAsk(path).get());
    if (!facts)
        return 0;
    const FILETIME time = facts->ftLastWriteTime;
    const qint64 ticks = (qint64{time.dwHighDateTime} << 32) + time.dwLowDateTime;
    return std::max<qint64>(ticks - kTicksFrom1601To1970, 0) * kNsPerTick;
}

// `NUL`, `CON` and the like get this start too.
bool isDevice(const QString &path)
{
    return absolutePath(path.toStdWString()).native().starts_with(LR"(\\.\)");
}

bool leadsTo(std::FILE *stream, const QString &path)
{
    const auto open = factsOf(GetStdHandle(stream == stdin    ? STD_INPUT_HANDLE
                                           : stream == stdout ? STD_OUTPUT_HANDLE
                                                              : STD_ERROR_HANDLE));
    if (!open || isDevice(path))
        return false;
    const auto named = factsOf(openToAsk(path.toStdWString()).get());
    return named && open->dwVolumeSerialNumber == named->dwVolumeSerialNumber
           && open->nFileIndexHigh == named->nFileIndexHigh
           && open->nFileIndexLow == named->nFileIndexLow;
}

Obstacle obstacleToSaving(const QString &path)
{
    static const QRegularExpression forbidden(QStringLiteral(R"([<>:"|?*\x00-\x1F])"));
    if (QFileInfo(path).fileName().contains(forbidden))
        return Obstacle::ForbiddenName;
    const Handle file =
        ownHandle(CreateFileW(pathToOpen(path.toStdWString()).c_str(), DELETE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, 0, nullptr));
    return !file && GetLastError() == ERROR_SHARING_VIOLATION ? Obstacle::OpenElsewhere
                                                              : Obstacle::None;
}

} // namespace qs::platform
