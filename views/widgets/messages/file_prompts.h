#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace qs {

/// Empty if the user backs out. A name without an ending gets that of `suggestion`. It asks before
/// a file is replaced, and never gives one for which `isInput` is true.
QString askWhereToSave(QWidget *parent, const QString &title, const QString &kind,
                       const QString &suggestion, const QStringList &otherEndings = {},
                       const std::function<bool(const QString &path)> &isInput = {});

enum class Unsaved : std::uint8_t { Save, Discard, Cancel };

/// Asks what is to become of the changes to the scenario called `title`.
Unsaved askAboutUnsaved(QWidget *parent, const QString &title);

/// Asks whether a file that has changed elsewhere is to be saved over. Enter and Esc both say no.
bool askToReplaceChanges(QWidget *parent, const QString &name);

/// Asks whether the files that a resume log has in doubt are to be skipped. Enter and Esc both say
/// no.
bool askToAdopt(QWidget *parent, const QString &doubt);

/// Asks whether requests that can change data are to be sent. Enter and Esc both say no.
bool askToChangeData(QWidget *parent, const QString &announcement);

/// Asks whether an upload or a watch is to end. Enter and Esc both say no.
bool askToEndTraffic(QWidget *parent, const QString &question);

} // namespace qs
