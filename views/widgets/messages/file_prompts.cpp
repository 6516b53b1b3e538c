#include "file_prompts.h"

#include "file_format.h"
#include "flat_style.h"
#include "format.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace qs {

namespace {

/// The answer that loses nothing is the one that Enter and Esc give.
bool askCarefully(QWidget *parent, const QString &title, const QString &question,
                  const QString &yes, const QString &no)
{
    QMessageBox box(QMessageBox::NoIcon, title, question, QMessageBox::Yes | QMessageBox::Cancel,
                    parent);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Yes)->setText(yes);
    box.button(QMessageBox::Cancel)->setText(no);
    box.button(QMessageBox::Cancel)->setProperty(FlatStyle::kPrimary, true);
    box.setDefaultButton(QMessageBox::Cancel);
    return box.exec() == QMessageBox::Yes;
}

bool askToReplace(QWidget *parent, const QString &title, const QString &path)
{
    const QString name = printable(QFileInfo(path).fileName());
    const std::optional<FileFormat> format = formatOfFile(path);
    return askCarefully(parent, title,
                        format
                            ? Tr::tr("“%1” is %2. Replace it?").arg(name, describeFormat(*format))
                            : Tr::tr("“%1” already exists. Replace it?").arg(name),
                        Tr::tr("&Replace it"), Tr::tr("&Keep it"));
}

void tellOfInput(QWidget *parent, const QString &title, const QString &path)
{
    QMessageBox box(
        QMessageBox::NoIcon, title,
        Tr::tr("“%1” is in use as an input, so it cannot be replaced. Choose another name.")
            .arg(printable(QFileInfo(path).fileName())),
        QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace

QString askWhereToSave(QWidget *parent, const QString &title, const QString &kind,
                       const QString &suggestion, const QStringList &otherEndings,
                       const std::function<bool(const QString &)> &isInput)
{
    const QString ending = QFileInfo(suggestion).suffix();
    const QStringList endings = QStringList(ending) + otherEndings;
    QStringList filters{QStringLiteral("%1 (*.%2)").arg(kind, endings.join(QLatin1String(" *.")))};
    for (const QString &each : otherEndings.isEmpty() ? QStringList() : endings)
        filters << QStringLiteral("%1 (*.%2)").arg(each.toUpper(), each);
    QFileDialog dialog(parent, title, suggestion, filters.join(QLatin1String(";;")));
    QObject::connect(&dialog, &QFileDialog::filterSelected, [&](const QString &filter) {
        dialog.setDefaultSuffix(endings.value(filters.indexOf(filter) - 1, ending));
    });
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    // A platform's own dialog would ask before the ending is added, and so about another file.
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    while (dialog.exec() == QDialog::Accepted) {
        QString path = dialog.selectedFiles().value(0);
        if (isInput && isInput(path))
            tellOfInput(parent, title, path);
        else if (!QFileInfo(path).isFile() || askToReplace(parent, title, path))
            return path;
    }
    return {};
}

Unsaved askAboutUnsaved(QWidget *parent, const QString &title)
{
    QMessageBox box(QMessageBox::NoIcon, Tr::tr("Unsaved changes"),
                    Tr::tr("Save your changes to “%1”?").arg(title),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);

    box.button(QMessageBox::Discard)->setText(Tr::tr("&Don't save"));
    box.button(QMessageBox::Save)->setProperty(FlatStyle::kPrimary, true);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Save      ? Unsaved::Save
           : answer == QMessageBox::Discard ? Unsaved::Discard
                                            : Unsaved::Cancel;
}

bool askToReplaceChanges(QWidget *parent, const QString &name)
{
    return askCarefully(parent, Tr::tr("Changed elsewhere"),
                        Tr::tr("“%1” has been changed elsewhere since you opened or saved it. "
                               "Replace those changes with yours?")
                            .arg(name),
                        Tr::tr("&Replace them"), Tr::tr("&Keep them"));
}

bool askToAdopt(QWidget *parent, const QString &doubt)
{
    return askCarefully(parent, Tr::tr("Resume log"),
                        Tr::tr("%1\n\nSkip them only if this server and account already have them. "
                               "To send everything, go back and name a new log.")
                            .arg(doubt),
                        Tr::tr("&Skip them"), Tr::tr("Go &back"));
}

bool askToChangeData(QWidget *parent, const QString &announcement)
{
    return askCarefully(
        parent, Tr::tr("Requests that change data"),
        Tr::tr("%1\n\nThe server will carry out each one. Send them?").arg(announcement),
        Tr::tr("&Send them"), Tr::tr("Go &back"));
}

bool askToEndTraffic(QWidget *parent, const QString &question)
{
    return askCarefully(parent, Tr::tr("Real traffic"), question, Tr::tr("&End it"),
                        Tr::tr("&Keep it"));
}

} // namespace qs
