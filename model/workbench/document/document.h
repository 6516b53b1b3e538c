#pragma once

#include "variant_set.h"

#include <QUndoStack>

namespace qs {

/// What the user is working on: a scenario with its timed commands and its variants, the file that
/// it belongs to, and the history of all that. It runs nothing.
class Document final : public QObject
{
    Q_OBJECT

public:
    /// Where the variants that are opened come from.
    struct Origin
    {
        QString path = {};        ///< Where Save writes. Empty for a preset or an import.
        bool isSaved = true;      ///< They can be had again from there.
        QStringList sources = {}; ///< The recording or the captures that they were made from.
        std::optional<QByteArray> stamp = {}; ///< Unset: they have just been read from `path`.
    };

    Document();
    ~Document() override;

    const VariantSet &variants() const { return m_state->variants; }
    const Scenario &scenario() const { return variants().chosen(); }
    const QString &path() const { return m_state->file->path; }
    const QStringList &sources() const { return m_state->file->sources; }
    /// Running a program is no change, unless the file or a comparison holds it: it has its own
    /// file.
    bool isModified() const;
    /// Its file has been written by something else since it was opened or saved.
    bool isBehindItsFile() const;
    /// To open the variants again as they are now.
    Origin origin() const;
    const QUndoStack &history() const { return m_history; }

    // Each of these two is one step of the history. `step` completes "Undo ...".
    void open(Variants variants, const Origin &origin);
    void change(const QString &step, VariantSet variants);
    void undo() { m_history.undo(); }
    void redo() { m_history.redo(); }

    /// No step, since it changes nothing that is saved.
    void chooseVariant(std::size_t index);
    void markSaved(const QString &path, Variants saved);

signals:
    /// Another document has taken this one's place, be it by undoing. `changed` follows.
    void replaced();
    void changed();

private:
    class Step;

    /// Shared by all the states of one opened document, so that a save is never undone.
    struct File
    {
        QString path;
        Variants saved;
        QStringList sources = {};
        QByteArray stamp = {}; ///< Of the file, when it was opened or saved.
    };

    struct State
    {
        VariantSet variants;
        std::shared_ptr<File> file;
    };

    static std::shared_ptr<State> share(State state);
    void show(std::shared_ptr<State> state);

    std::shared_ptr<State> m_state;
    bool m_hasOpened = false;
    std::size_t m_groupsInHistory = 0;
    QUndoStack m_history;
};

} // namespace qs
