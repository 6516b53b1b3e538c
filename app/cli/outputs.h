#pragma once

#include "file_format.h"
#include "progress.h"
#include "subcommand.h"

namespace qs {

/// An option that names a file to write.
struct Output
{
    const char *option;
    FileFormat format;
    bool mustBeNew = false; ///< The user goes on to write in it, so any file there may be work.
};

/// The files that a command's options ask for. They are checked before the work, and afterwards
/// one that fails costs neither the others nor the printed result.
class Outputs
{
public:
    /// `--force`, which every command with an output has.
    static Option forceOption();

    /// Throws if an output cannot be written, or would replace one of `inputs`, another output or,
    /// without `--force`, a file of another format.
    Outputs(const QCommandLineParser &arguments, const std::vector<Output> &outputs,
            const QStringList &inputs);

    /// For inputs that are known only later. Throws as the constructor does.
    void refuseInputs(const std::function<bool(const QString &path)> &isInput) const;

    /// After Ctrl-C has ended the work early. What it has is saved under new names, unless a second
    /// Ctrl-C comes.
    void markAsPartial() { m_isPartial = true; }
    /// These do nothing if the option is not given, and tell of a failure on standard error.
    void write(const char *option, const std::function<void(QIODevice &)> &write);
    /// `save(path, progress)` returns false if it was cancelled.
    void save(const char *option,
              const std::function<bool(const QString &, const Progress &)> &save);
    /// To the file that `-o` names, or else to standard output.
    void writeOrPrint(const std::function<void(QIODevice &)> &write);
    bool writesFile(const char *option) const { return m_paths.contains(option); }

    /// `ofWork`, unless a file was not written.
    Exit exitCode(Exit ofWork) const;

private:
    std::map<std::string_view, QString> m_paths; ///< By option.
    bool m_isPartial = false;
    bool m_failed = false;
    bool m_cancelled = false;
};

} // namespace qs
