#include "file_format.h"

#include "native_paths.h"
#include "program_language.h"
#include "tr.h"

#include <QFileInfo>
#include <QMimeDatabase>
#include <QRegularExpression>

namespace qs {
namespace {

struct FormatTraits
{
    FileFormat format;
    const char *endings;
    /// Matches the start of such a file, where the ending may not tell. The first match counts.
    const char *pattern;
    const char *description;
};

constexpr std::array kFormatTraits{
    FormatTraits{FileFormat::Program, "js mjs cjs ts mts py", R"(\A#!)", QT_TR_NOOP("a program")},
    FormatTraits{FileFormat::Recording, kRecordingSuffix, R"(\A.QSREC)", QT_TR_NOOP("a recording")},
    FormatTraits{FileFormat::ResumeLog, "log", R"(\A\s*\{"confirmed":")",
                 QT_TR_NOOP("a resume log")},
    FormatTraits{FileFormat::Har, "har json", R"(\A\s*\{\s*"log"\s*:)", QT_TR_NOOP("a HAR file")},
    FormatTraits{FileFormat::TraceEvents, "json", R"(\A\s*\{.*"traceEvents"\s*:)",
                 QT_TR_NOOP("a trace")},
    FormatTraits{FileFormat::Lesson, "json", R"(\A\s*\{.*"scenario"\s*:\s*\{)",
                 QT_TR_NOOP("a lesson")},
    FormatTraits{FileFormat::Scenario, "json", R"(\A\s*\{.*"jobs"\s*:\s*\[)",
                 QT_TR_NOOP("a scenario")},
    FormatTraits{FileFormat::Csv, "csv", R"(\A(id,name,arrive_ms|id,attempt,|file,passed,))",
                 QT_TR_NOOP("a table of results")},
    FormatTraits{FileFormat::Picture, "png svg pdf gif html", nullptr, QT_TR_NOOP("a picture")},
    FormatTraits{FileFormat::Page, "html htm", nullptr, QT_TR_NOOP("a web page")}};

const FormatTraits &traitsOf(FileFormat format)
{
    return *std::ranges::find(kFormatTraits, format, &FormatTraits::format);
}

bool hasEndingOf(const FormatTraits &traits, const QString &name)
{
    return QString::fromLatin1(traits.endings)
        .split(u' ')
        .contains(QFileInfo(name).suffix(), Qt::CaseInsensitive);
}

} // namespace

bool isRecording(const QString &path)
{
    QFile file(path);
    return path != u'-' && QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly)
           && file.read(std::ssize(kRecordingSignature)).toStdString() == kRecordingSignature;
}

bool hasEndingOfAFormat(const QString &name)
{
    if (std::ranges::any_of(kFormatTraits,
                            [&](const FormatTraits &traits) { return hasEndingOf(traits, name); }))
        return true;
    const QString type = QMimeDatabase().suffixForFileName(name).toLower();
    return !type.isEmpty() && type != u"txt";
}

std::optional<FileFormat> formatOfFile(const QString &path)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    const QString start = readStartOfFile(filePathOf(real));
    if (languageOfName(real) || (!hasEndingOfAFormat(real) && languageOfText(start.toStdString())))
        return FileFormat::Program;
    for (const FormatTraits &traits : kFormatTraits) {
        if (traits.pattern != nullptr
            && start.contains(QRegularExpression(QLatin1String(traits.pattern),
                                                 QRegularExpression::DotMatchesEverythingOption)))
            return traits.format;
    }
    return std::nullopt;
}

QString describeFormat(FileFormat format)
{
    return Tr::tr(traitsOf(format).description);
}

QString otherFormatOfFile(const QString &path, FileFormat format)
{
    if (const std::optional<FileFormat> found = formatOfFile(path))
        return found == format ? QString() : describeFormat(*found);
    const QFileInfo real(QFileInfo(path).canonicalFilePath());
    if (hasEndingOf(traitsOf(format), real.fileName()))
        return {};
    if (hasEndingOfAFormat(real.fileName()))
        return Tr::tr("a .%1 file").arg(real.suffix());
    return readStartOfFile(real.filesystemFilePath()).contains(QChar::Null)
               ? Tr::tr("a binary file")
               : QString();
}

} // namespace qs
