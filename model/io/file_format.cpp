#include "file_format.h"

#include "native_paths.h"
#include "program_language.h"
#include "recording.h"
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
    const char *telltale;
    const char *description;
};

constexpr std::array kFormatTraits{
    FormatTraits{FileFormat::Program, "js mjs cjs py", R"(\A#!)", QT_TR_NOOP("a program")},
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
    FormatTraits{FileFormat::Csv, "csv", nullptr, nullptr},
    FormatTraits{FileFormat::Picture, "png svg pdf gif html", nullptr, nullptr},
    FormatTraits{FileFormat::Page, "html htm", nullptr, nullptr}};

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

/// Null for a format that is told by its ending alone.
const FormatTraits *formatFoundIn(const QString &path)
{
    const QString start = readStartOfFile(path.toStdString());
    if (languageOfName(path) || (!hasEndingOfAFormat(path) && languageOfText(start.toStdString())))
        return &traitsOf(FileFormat::Program);
    for (const FormatTraits &traits : kFormatTraits) {
        if (traits.telltale != nullptr
            && start.contains(QRegularExpression(QLatin1String(traits.telltale),
                                                 QRegularExpression::DotMatchesEverythingOption)))
            return &traits;
    }
    return nullptr;
}

} // namespace

bool hasEndingOfAFormat(const QString &name)
{
    if (std::ranges::any_of(kFormatTraits,
                            [&](const FormatTraits &traits) { return hasEndingOf(traits, name); }))
        return true;
    const QString type = QMimeDatabase().suffixForFileName(name).toLower();
    return !type.isEmpty() && type != u"txt";
}

QString describeFile(const QString &path)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    if (const FormatTraits *found = formatFoundIn(real))
        return Tr::tr(found->description);
    return hasEndingOfAFormat(real) ? Tr::tr("a .%1 file").arg(QFileInfo(real).suffix())
                                    : QString();
}

bool isOfAnotherFormat(const QString &path, FileFormat format)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    if (const FormatTraits *found = formatFoundIn(real))
        return found->format != format;
    return !hasEndingOf(traitsOf(format), real) && hasEndingOfAFormat(real);
}

} // namespace qs
