#include "lesson.h"
#include "manual.h"
#include "presets.h"
#include "subcommand.h"

namespace qs {
namespace {

constexpr auto kBashScript = R"sh(# Completion of queuescope for bash.
_queuescope() {
    local current=${COMP_WORDS[COMP_CWORD]} flags='--help --version' words='%1'
    if ((COMP_CWORD > 1)); then
        case ${COMP_WORDS[1]} in
%2        *) return ;;
        esac
    fi
    [[ $current == -* ]] && words=$flags
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ $current == -* ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
}
complete -o filenames -o default -F _queuescope queuescope
)sh";

constexpr auto kZshScript = R"sh(#compdef queuescope
local -a choices=(%1)
if ((CURRENT > 2)); then
    case $words[2] in
%2    *) choices=() ;;
    esac
fi
compadd -a choices
_files
)sh";

QStringList presetWords()
{
    QStringList words;
    for (const Story &story : stories())
        words += story.presets;
    return words;
}

/// What may follow the subcommand besides flags and files.
QString operandWords(const Subcommand &subcommand)
{
    QStringList words;
    if (subcommand.name == u"lesson") {
        words << QStringLiteral("list start check");
        for (const LessonEntry &entry : course())
            words << entry.id;
    } else if (subcommand.usage.contains(u"SCENARIO") || subcommand.name == u"presets") {
        words = presetWords();
    }
    return words.join(u' ');
}

/// `branch` takes a subcommand's name, its flags and its other words.
QString caseScript(const char *script, const QString &branch)
{
    QStringList names;
    QString branches;
    for (const Subcommand &subcommand : subcommands()) {
        QStringList flags{QStringLiteral("--help")};
        for (const QCommandLineOption &option : subcommand.options)
            flags += flagsOf(option);
        names << subcommand.name;
        branches += branch.arg(subcommand.name, flags.join(u' '), operandWords(subcommand));
    }
    return QString::fromLatin1(script).arg((names + presetWords()).join(u' '), branches);
}

QString fishQuoted(QString text)
{
    return u'\'' + text.replace(u'\\', QLatin1String("\\\\")).replace(u'\'', QLatin1String("\\'"))
           + u'\'';
}

} // namespace

QString bashCompletion()
{
    return caseScript(kBashScript, QStringLiteral("        %1) flags='%2' words='%3' ;;\n"));
}

QString zshCompletion()
{
    return caseScript(
        kZshScript,
        QStringLiteral("    %1) [[ $PREFIX == -* ]] && choices=(%2) || choices=(%3) ;;\n"));
}

QString fishCompletion()
{
    const QString first = QStringLiteral("complete -c queuescope -n __fish_use_subcommand -a ");
    QString script = first + fishQuoted(presetWords().join(u' ')) + u'\n';
    for (const Subcommand &subcommand : subcommands()) {
        script += first + subcommand.name + QLatin1String(" -d ") + fishQuoted(subcommand.summary)
                  + u'\n';
        const QString within =
            QStringLiteral("complete -c queuescope -n '__fish_seen_subcommand_from %1'")
                .arg(subcommand.name);
        script += within + QLatin1String(" -a ") + fishQuoted(operandWords(subcommand)) + u'\n';
        for (const QCommandLineOption &option : subcommand.options) {
            script += within;
            for (const QString &name : option.names())
                script += QLatin1String(name.size() == 1 ? " -s " : " -l ") + name;
            script += QLatin1String(option.valueName().isEmpty() ? " -d " : " -r -d ")
                      + fishQuoted(option.description()) + u'\n';
        }
    }
    return script;
}

} // namespace qs
