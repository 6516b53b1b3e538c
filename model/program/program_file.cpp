#include "program_file.h"

#include "file_format.h"
#include "files.h"
#include "input_error.h"
#include "program_language.h"

#include <QFileInfo>

namespace qs {

Program loadProgram(const QString &path)
{
    return within(path, [&] {
        QFile file;
        openForReading(file, path);
        std::string source = readText(file, kMaxProgramBytes);
        const QFileInfo info(path);
        std::string name = withoutAddedTxt(info.fileName()).toStdString();
        if (!languageOfName(info.fileName()) && !hasEndingOfAFormat(info.fileName()))
            name = nameForText(name, source);
        if (!Program{name, {}}.hasKnownEnding())
            throw InputError(
                Tr::tr("a program's name must end in .js, .mjs, .cjs, .ts, .mts or .py"));
        return Program{std::move(name), std::move(source), info.absoluteFilePath().toStdString(),
                       1};
    });
}

} // namespace qs
