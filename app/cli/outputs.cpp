#include "outputs.h"

#include "console.h"
#include "file_system.h"
#include "files.h"
#include "native_paths.h"
#include "platform.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace qs {
namespace {

constexpr std::string_view kMainOutput = "output";

QString flagOfOutput(std::string_view option)
{
    return option == kMainOutput ? QStringLiteral("-o")
                                 : QLatin1String("--") + QLatin1String(option.data());
}

/// As in `--jobs-csv data/*.csv`, where the output's own name was forgotten.
bool headsAListOfInputs(const QString &path, const QStringList &inputs)
{
    const QStringList words = QCoreApplication::arguments();
    const QString next = words.value(words.indexOf(path) + 1);
    const QFileInfo file(path);
    const QFileInfo following(next);
    const bool areAlike = file.path() == following.path() && file.suffix() == following.suffix();
    return file.size() > 0 && inputs.contains(next) && areAlike;
}

void refuseToReplace(const Output &output, const QString &path, const QStringList &inputs)
{
    if (isStream(path) || !QFileInfo(path).isFile())
        return;
    if (output.mustBeNew) {
        throw InputError(path, Tr::tr("already exists, and may hold your work. Choose another "
                                      "name, or add --force to replace it."));
    }
    if (const QString other = otherFormatOfFile(path, output.format); !other.isEmpty()) {
        throw InputError(
            path, Tr::tr("is %1, and %2 would replace it with %3. Choose another name, "
                         "or add --force to replace it.")
                      .arg(other, flagOfOutput(output.option), describeFormat(output.format)));
    }
    if (headsAListOfInputs(path, inputs) && formatOfFile(path) != output.format) {
        throw InputError(path, Tr::tr("looks like one of the inputs that follow it. Give %1 its "
                                      "own file name, or add --force to replace it.")
                                   .arg(flagOfOutput(output.option)));
    }
}

/// `marks.partial.csv` for `marks.csv`, or `marks.partial-2.csv` if that is taken.
QString partialPathFor(const QString &path)
{
    const QString suffix = QFileInfo(path).suffix();
    const QString ending = suffix.isEmpty() ? QString() : u'.' + suffix;
    for (int number = 1;; ++number) {
        const QString candidate = path.chopped(ending.size()) + QLatin1String(".partial")
                                  + (number > 1 ? u'-' + QString::number(number) : QString())
                                  + ending;
        if (const QFileInfo file(candidate); !file.exists() && !file.isSymLink())
            return candidate;
    }
}

} // namespace

Option Outputs::forceOption()
{
    return flagOption(
        "force", Tr::tr("Overwrite an output file even if it is a program or has another format."));
}

Outputs::Outputs(const QCommandLineParser &arguments, const std::vector<Output> &outputs,
                 const QStringList &inputs)
{
    for (const Output &output : outputs) {
        const QString path = valueOf(arguments, output.option);
        if (!isSet(arguments, output.option) || (output.option == kMainOutput && path == u'-'))
            continue;
        if (path.isEmpty())
            throw InputError(Tr::tr("%1 needs a file's name").arg(flagOfOutput(output.option)));
        for (const auto &[other, otherPath] : m_paths) {
            if (!isStream(path) && isSameFile(path, otherPath)) {
                throw InputError(
                    path, Tr::tr("is named by both %1 and %2, so one would replace the other")
                              .arg(flagOfOutput(other), flagOfOutput(output.option)));
            }
        }
        m_paths.emplace(output.option, path);
    }
    refuseInputs([&](const QString &path) {
        return std::ranges::any_of(withWildcardsExpanded(inputs), [&](const QString &input) {
            return input == u'-' ? platform::leadsTo(stdin, path) : isSameFile(path, input);
        });
    });
    for (const Output &output : outputs) {
        if (!writesFile(output.option))
            continue;
        if (!isSet(arguments, "force"))
            refuseToReplace(output, m_paths[output.option], inputs);
        checkWritable(m_paths[output.option]);
    }
}

void Outputs::refuseInputs(const std::function<bool(const QString &)> &isInput) const
{
    for (const auto &[option, path] : m_paths) {
        if (isInput(path)) {
            throw InputError(path, Tr::tr("is an input of this command, so %1 cannot write to it. "
                                          "Choose another name.")
                                       .arg(flagOfOutput(option)));
        }
    }
}

void Outputs::write(const char *option, const std::function<void(QIODevice &)> &write)
{
    save(option, [&](const QString &path, const Progress &progress) {
        return saveFile(path, write, progress);
    });
}

void Outputs::writeOrPrint(const std::function<void(QIODevice &)> &write)
{
    if (writesFile(kMainOutput.data()))
        this->write(kMainOutput.data(), write);
    else
        printWritten(write);
}

void Outputs::save(const char *option,
                   const std::function<bool(const QString &, const Progress &)> &save)
{
    if (!writesFile(option))
        return;
    const QString asked = m_paths[option];
    const QString path = m_isPartial && !isStream(asked) ? partialPathFor(asked) : asked;
    const Progress goesOn = [this](double) { return m_isPartial || !platform::wasInterrupted(); };
    try {
        if (!goesOn(kUnknownProgress) || !save(path, goesOn)) {
            m_cancelled = true;
            printNote(Tr::tr("queuescope: %1: not written, because of the interrupt").arg(path));
        } else if (path != asked) {
            printNote(
                Tr::tr("queuescope: interrupted, so the partial results are in %1").arg(path));
        }
    } catch (const InputError &error) {
        m_failed = true;
        printNote(QLatin1String("queuescope: ") + error.message());
    }
}

Exit Outputs::exitCode(Exit ofWork) const
{
    return m_cancelled ? Exit::Interrupted : m_failed ? Exit::BadInput : ofWork;
}

} // namespace qs
